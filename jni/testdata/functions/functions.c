#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NATIVE(result, name, ...) JNIEXPORT result JNICALL Java_Functions_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define J(name, ...) (*env)->name(env __VA_OPT__(,) __VA_ARGS__)
#define STRING "Ljava/lang/String;"
#define OBJECT "Ljava/lang/Object;"

// name, C type, member of jvalue, descriptor, sample
#define EACH_PRIMITIVE(X) \
	X(Boolean, jboolean, z, "Z", 1) X(Byte, jbyte, b, "B", -100) X(Char, jchar, c, "C", 65000) X(Short, jshort, s, "S", -30000) \
	X(Int, jint, i, "I", -2000000000) X(Long, jlong, j, "J", -5000000000) X(Float, jfloat, f, "F", 1.5) X(Double, jdouble, d, "D", -2.25)

static JavaVM *vm;
static jclass functions, base;

static jstring vformat(JNIEnv *env, const char *format, va_list args) {
	char line[1000];
	vsnprintf(line, sizeof line, format, args);
	return J(NewStringUTF, line);
}

static jstring format(JNIEnv *env, const char *format, ...) {
	va_list args;
	va_start(args, format);
	jstring text = vformat(env, format, args);
	va_end(args);
	return text;
}

#define SHOW(...) J(CallStaticVoidMethod, functions, J(GetStaticMethodID, functions, "show", "(" STRING ")V"), format(env, __VA_ARGS__))

static jobjectArray list(JNIEnv *env, int n, ...) {
	va_list args;
	va_start(args, n);
	jobjectArray array = J(NewObjectArray, n, J(FindClass, "java/lang/Object"), NULL);
	for (int i = 0; i < n; i++) J(SetObjectArrayElement, array, i, va_arg(args, jobject));
	va_end(args);
	return array;
}

static jint fortyTwo(JNIEnv *env, jclass self) { return 42; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loading, void *reserved) {
	JNIEnv *env, *none;
	if ((*loading)->GetEnv(loading, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
	J(GetJavaVM, &vm);
	functions = J(NewGlobalRef, J(FindClass, "Functions"));
	base = J(NewGlobalRef, J(FindClass, "Functions$Base"));
	SHOW("loaded %d %d %d", vm == loading, J(GetVersion) >= JNI_VERSION_10, (*vm)->GetEnv(vm, (void **)&none, 0x7654));
	J(RegisterNatives, functions, &(JNINativeMethod){"registered", "()I", fortyTwo}, 1);
	return JNI_VERSION_1_8;
}

NATIVE(void, unregister) { J(UnregisterNatives, self); }

NATIVE(void, register, jstring name, jstring descriptor) {
	JNINativeMethod m = {(char *)J(GetStringUTFChars, name, NULL), (char *)J(GetStringUTFChars, descriptor, NULL), fortyTwo};
	J(RegisterNatives, self, &m, 1);
	J(ReleaseStringUTFChars, name, m.name);
	J(ReleaseStringUTFChars, descriptor, m.signature);
}

JNIEXPORT jint Java_Functions_00024Names_00024_000e9_under_1score__I(JNIEnv *env, jclass self, jint x) { return x + 10; }
JNIEXPORT jint Java_Functions_00024Names_00024_000e9_under_1score___3Ljava_lang_String_2J(JNIEnv *env, jclass self, jobject x, jlong y) {
	return x == NULL ? y + 20 : 0;
}

NATIVE(jint, asBoolean, jint bits) { return bits; }
NATIVE(jint, asByte, jint bits) { return bits; }
NATIVE(jint, asChar, jint bits) { return bits; }
NATIVE(jint, asShort, jint bits) { return bits; }

NATIVE(jboolean, holdsOwnLock) {
	jclass thread = J(FindClass, "java/lang/Thread");
	return J(CallStaticBooleanMethod, thread, J(GetStaticMethodID, thread, "holdsLock", "(" OBJECT ")Z"), self);
}

// Defines three functions that pass their ellipsis on as a va_list.
#define VIA_LIST(Name, type, give) \
	static type virtual##Name(JNIEnv *env, jobject o, jmethodID m, ...) { va_list a; va_start(a, m); give J(Call##Name##MethodV, o, m, a); } \
	static type exact##Name(JNIEnv *env, jobject o, jmethodID m, ...) { va_list a; va_start(a, m); give J(CallNonvirtual##Name##MethodV, o, base, m, a); } \
	static type static##Name(JNIEnv *env, jclass c, jmethodID m, ...) { va_list a; va_start(a, m); give J(CallStatic##Name##MethodV, c, m, a); }
#define X(Name, type, ...) VIA_LIST(Name, type, return)
EACH_PRIMITIVE(X)
#undef X
VIA_LIST(Object, jobject, return)
VIA_LIST(Void, void, )

NATIVE(jstring, spread, jbyte a, jfloat b, jshort c, jdouble d, jchar e, jfloat f, jint g, jdouble h, jlong i, jfloat j, jboolean k,
		jdouble l, jobject m, jfloat n, jobject o, jdouble p, jbyte q, jfloat r, jint s, jdouble t) {
	jmethodID gather = J(GetStaticMethodID, self, "gather", "(BFSDCFIDJFZD" OBJECT "F" OBJECT "DBFID)" STRING);
	jstring viaList = staticObject(env, self, gather, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t);
	J(CallStaticVoidMethod, self, J(GetStaticMethodID, self, "show", "(" STRING ")V"), viaList);
	return J(CallStaticObjectMethod, self, gather, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t);
}

NATIVE(jstring, mirror, jbyte a, jfloat b, jshort c, jdouble d, jchar e, jfloat f, jint g, jdouble h, jlong i, jfloat j, jboolean k,
		jdouble l, jobject m, jfloat n, jobject o, jdouble p, jbyte q, jfloat r, jint s, jdouble t) {
	jmethodID gather = J(GetStaticMethodID, self, "gather", "(BFSDCFIDJFZD" OBJECT "F" OBJECT "DBFID)" STRING);
	return o ? NULL : J(CallStaticObjectMethod, self, gather, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t);
}

NATIVE(jfloat, half, jfloat x) { return J(IsInstanceOf, self, functions) ? x / 2 : 0; }

#define NINE_CALLS(Name, wrap, m, sm, x, v) \
	wrap(J(Call##Name##Method, o, m, x)), wrap(virtual##Name(env, o, m, x)), wrap(J(Call##Name##MethodA, o, m, &v)), \
	wrap(J(CallNonvirtual##Name##Method, o, base, m, x)), wrap(exact##Name(env, o, m, x)), wrap(J(CallNonvirtual##Name##MethodA, o, base, m, &v)), \
	wrap(J(CallStatic##Name##Method, base, sm, x)), wrap(static##Name(env, base, sm, x)), wrap(J(CallStatic##Name##MethodA, base, sm, &v))
#define CHARS(s) J(GetStringUTFChars, s, NULL)

NATIVE(void, calls, jobject o) {
	jvalue v;
#define X(Name, type, member, code, sample) { \
		jmethodID m = J(GetMethodID, base, "next", "(" code ")" code), sm = J(GetStaticMethodID, base, "same", "(" code ")" code); \
		memset(&v, 0xAA, sizeof v); \
		v.member = sample; \
		SHOW(#Name " %.12g %.12g %.12g %.12g %.12g %.12g %.12g %.12g %.12g", NINE_CALLS(Name, (double), m, sm, v.member, v)); \
	}
	EACH_PRIMITIVE(X)
#undef X
	jmethodID m = J(GetMethodID, base, "next", "(" OBJECT ")" OBJECT), sm = J(GetStaticMethodID, base, "same", "(" OBJECT ")" OBJECT);
	v.l = format(env, "o");
	SHOW("Object %s %s %s %s %s %s %s %s %s", NINE_CALLS(Object, CHARS, m, sm, v.l, v));
	m = J(GetMethodID, base, "note", "(I)V"), sm = J(GetStaticMethodID, base, "noteStatic", "(I)V");
	v.i = 7;
	NINE_CALLS(Void, , m, sm, v.i, v);
}

NATIVE(void, fields, jobject o) {
	jweak weak = J(NewWeakGlobalRef, o);
#define X(Name, type, member, code, sample) { \
		jfieldID f = J(GetFieldID, base, #member, code), sf = J(GetStaticFieldID, base, "s" #member, code); \
		J(Set##Name##Field, weak, f, (type)(sample / 2)); \
		double half = J(Get##Name##Field, o, f); \
		J(Set##Name##Field, o, f, sample); \
		J(SetStatic##Name##Field, base, sf, sample); \
		SHOW(#Name " %.12g %.12g %.12g", half, (double)J(Get##Name##Field, weak, f), (double)J(GetStatic##Name##Field, base, sf)); \
	}
	EACH_PRIMITIVE(X)
#undef X
	jfieldID f = J(GetFieldID, base, "l", OBJECT), sf = J(GetStaticFieldID, base, "sl", OBJECT), shared = J(GetFieldID, base, "shared", "J");
	J(SetObjectField, o, f, format(env, "own"));
	J(SetStaticObjectField, base, sf, format(env, "static"));
	J(SetLongField, o, shared, J(GetLongField, o, shared) + 9);
	SHOW("Object %s %s %d", CHARS(J(GetObjectField, o, f)), CHARS(J(GetStaticObjectField, base, sf)), f == J(GetFieldID, base, "l", OBJECT));
	J(DeleteWeakGlobalRef, weak);
}

static jobject newViaList(JNIEnv *env, jmethodID m, ...) {
	va_list args;
	va_start(args, m);
	return J(NewObjectV, base, m, args);
}

NATIVE(jobject, construct) {
	jmethodID m = J(GetMethodID, base, "<init>", "(ZBCSIJFD" OBJECT ")V");
	jvalue v[] = {{.z = 1}, {.b = -2}, {.c = 3}, {.s = -4}, {.i = 5}, {.j = -6}, {.f = 7.5}, {.d = 8.5}, {.l = self}};
	jobject late = J(AllocObject, base);
	J(CallNonvirtualVoidMethodA, late, base, m, v);
	return list(env, 4, J(NewObject, base, m, 1, -2, 3, -4, 5, -6L, 7.5f, 8.5, self), newViaList(env, m, 1, -2, 3, -4, 5, -6L, 7.5f, 8.5, self),
		J(NewObjectA, base, m, v), late);
}

NATIVE(jobject, arrays) {
	jobjectArray all = J(NewObjectArray, 8, J(FindClass, "java/lang/Cloneable"), NULL);
	int n = 0;
#define X(Name, type, member, code, sample) { \
		type##Array a = J(New##Name##Array, 5); \
		type x = sample, got[2]; \
		jboolean copied; \
		J(Set##Name##ArrayRegion, a, 0, 1, &x); \
		type *p = J(Get##Name##ArrayElements, a, &copied); \
		p[1] = p[0]; \
		J(Release##Name##ArrayElements, a, p, JNI_COMMIT); \
		p[2] = x; \
		J(Release##Name##ArrayElements, a, p, JNI_ABORT); \
		p = J(Get##Name##ArrayElements, a, NULL); \
		p[3] = x; \
		J(Release##Name##ArrayElements, a, p, 0); \
		jweak weak = J(NewWeakGlobalRef, a); \
		jsize length = J(GetArrayLength, n % 2 ? a : weak); \
		jboolean criticalCopied = 1; \
		p = J(GetPrimitiveArrayCritical, n % 2 ? a : weak, &criticalCopied); \
		p[length - 1] = 1; \
		J(ReleasePrimitiveArrayCritical, a, p, 0); \
		J(Get##Name##ArrayRegion, a, 2, 2, got); \
		SHOW(#Name " %d %d %.12g %.12g", copied, criticalCopied, (double)got[0], (double)got[1]); \
		J(SetObjectArrayElement, all, n++, a); \
	}
	EACH_PRIMITIVE(X)
#undef X
	J(SetObjectArrayElement, all, 2, NULL); // not printable
	return all;
}

NATIVE(jobject, region, jint start, jint length) {
	jintArray a = J(NewIntArray, 4);
	J(SetIntArrayRegion, a, start, length, (jint[]){7, 8});
	return a;
}

NATIVE(jobject, objectArray, jobject element, jint index) {
	jobjectArray a = J(NewObjectArray, 3, J(FindClass, "java/lang/String"), format(env, "initial"));
	J(SetObjectArrayElement, a, index, element);
	if (!J(ExceptionCheck)) J(SetObjectArrayElement, a, 2, J(GetObjectArrayElement, a, index));
	return a;
}

static jstring hex(JNIEnv *env, const void *data, size_t n) {
	char text[200] = "";
	for (size_t i = 0; i < n; i++) sprintf(text + 2 * i, "%02x", ((const unsigned char *)data)[i]);
	return J(NewStringUTF, text);
}

NATIVE(jobject, strings, jstring s, jint start, jint length) {
	jchar wide[2];
	char part[8] = "???????";
	J(GetStringRegion, s, start, length, wide);
	if (J(ExceptionCheck)) return NULL;
	J(GetStringUTFRegion, s, start, length, part);
	jsize n = J(GetStringLength, s);
	const char *utf = J(GetStringUTFChars, s, NULL);
	const jchar *chars = J(GetStringChars, s, NULL), *critical = J(GetStringCritical, s, NULL);
	int same = memcmp(chars, critical, 2 * n) == 0;
	J(ReleaseStringCritical, s, critical);
	jmethodID equals = J(GetMethodID, J(GetObjectClass, s), "equals", "(" OBJECT ")Z");
	same += J(CallBooleanMethod, s, equals, J(NewStringUTF, utf)) + J(CallBooleanMethod, s, equals, J(NewString, chars, n));
	jobject result = list(env, 5, hex(env, utf, J(GetStringUTFLength, s) + 1), hex(env, chars, 2 * n), hex(env, wide, 4), hex(env, part, 8), format(env, "%d", same));
	J(ReleaseStringChars, s, chars);
	J(ReleaseStringUTFChars, s, utf);
	return result;
}

NATIVE(jobject, classes, jclass of, jclass other) {
	jobject module = J(GetModule, of);
	return list(env, 3, J(GetSuperclass, of), J(CallObjectMethod, module, J(GetMethodID, J(GetObjectClass, module), "getName", "()" STRING)),
		format(env, "%d %d %d %d", J(IsAssignableFrom, of, other), J(IsAssignableFrom, other, of), J(IsInstanceOf, of, other), J(IsInstanceOf, NULL, of)));
}

NATIVE(jclass, find, jstring name) { return J(FindClass, CHARS(name)); }

NATIVE(jclass, define, jobject loader, jbyteArray file) {
	jbyte *bytes = J(GetByteArrayElements, file, NULL);
	jclass defined = J(DefineClass, NULL, loader, bytes, J(GetArrayLength, file));
	J(ReleaseByteArrayElements, file, bytes, JNI_ABORT);
	return defined;
}

NATIVE(jobject, allocate, jclass of) { return J(AllocObject, of); }

NATIVE(jobject, member, jclass of, jstring javaName, jstring javaDescriptor, jboolean isStatic) {
	const char *name = CHARS(javaName), *descriptor = CHARS(javaDescriptor);
	if (descriptor[0] == '(') {
		jmethodID m = isStatic ? J(GetStaticMethodID, of, name, descriptor) : J(GetMethodID, of, name, descriptor);
		return m ? J(ToReflectedMethod, of, m, isStatic) : NULL;
	}
	jfieldID f = isStatic ? J(GetStaticFieldID, of, name, descriptor) : J(GetFieldID, of, name, descriptor);
	return f ? J(ToReflectedField, of, f, isStatic) : NULL;
}

NATIVE(jobject, reflected, jobject o, jobject method, jobject field) {
	return J(CallObjectMethod, o, J(FromReflectedMethod, method), J(GetObjectField, o, J(FromReflectedField, field)));
}

NATIVE(jobject, callOn, jobject o, jclass declaring, jstring name) {
	return J(CallObjectMethod, o, J(GetMethodID, declaring, CHARS(name), "()" STRING));
}

static void run(JNIEnv *env, jobject action) { J(CallVoidMethod, action, J(GetMethodID, J(FindClass, "java/lang/Runnable"), "run", "()V")); }

NATIVE(jobject, afterwards, jobject argument, jobject action) {
	jweak weak = J(NewWeakGlobalRef, argument);
	run(env, action);
	jobject result = J(NewLocalRef, weak);
	J(DeleteWeakGlobalRef, weak);
	return result;
}

NATIVE(jthrowable, catchFrom, jobject action) {
	run(env, action);
	jboolean before = J(ExceptionCheck);
	jthrowable caught = J(ExceptionOccurred);
	J(ExceptionClear);
	SHOW("pending %d %d", before, J(ExceptionCheck));
	if (caught) {
		J(Throw, caught);
		J(ExceptionDescribe);
	}
	return caught;
}

NATIVE(void, raise, jclass of, jstring message, jthrowable instead) {
	J(ThrowNew, of, message ? CHARS(message) : NULL);
	if (instead) J(Throw, instead);
}

NATIVE(void, references, jobject argument) {
	jobject local = J(NewLocalRef, argument), global = J(NewGlobalRef, argument), weak = J(NewWeakGlobalRef, argument);
	SHOW("types %d %d %d %d %d", J(GetObjectRefType, NULL), J(GetObjectRefType, argument), J(GetObjectRefType, local),
		J(GetObjectRefType, global), J(GetObjectRefType, weak));
	SHOW("same %d %d %d %d", J(IsSameObject, local, weak), J(IsSameObject, global, self), J(IsSameObject, NULL, NULL), J(NewGlobalRef, NULL) == NULL);
	J(DeleteGlobalRef, global);
	J(DeleteWeakGlobalRef, weak);
	J(DeleteLocalRef, argument);
	J(DeleteLocalRef, NULL);

	jobject chain = J(NewLocalRef, local);
	for (int i = 0; i < 1050000; i++) { // more than a thread can hold at once
		jobject next = J(NewLocalRef, chain);
		J(DeleteLocalRef, chain);
		chain = next;
	}
	jint pushed = J(PushLocalFrame, 4) + J(EnsureLocalCapacity, 5000);
	static jobject many[5000];
	for (int i = 0; i < 5000; i++) many[i] = format(env, "%d", i);
	J(PushLocalFrame, 4);
	jobject inner = J(PopLocalFrame, format(env, "inner"));
	jclass system = J(FindClass, "java/lang/System");
	J(CallStaticVoidMethod, system, J(GetStaticMethodID, system, "gc", "()V"));
	for (int i = 0; i < 5000; i++) J(DeleteLocalRef, format(env, "garbage"));
	SHOW("frames %d %s %s %s", pushed, CHARS(inner), CHARS(many[7]), CHARS(chain));
	J(PushLocalFrame, 4); // the return pops both
}

static jobject strongly, weakly;

NATIVE(void, keep, jobject s, jobject w) { strongly = J(NewGlobalRef, s), weakly = J(NewWeakGlobalRef, w); }

NATIVE(jobject, kept) { return list(env, 3, strongly, J(NewLocalRef, weakly), format(env, "%d", J(IsSameObject, weakly, NULL))); }

NATIVE(void, drop) {
	J(DeleteGlobalRef, strongly);
	J(DeleteWeakGlobalRef, weakly);
}

NATIVE(jint, lock, jobject o, jboolean enter) {
	jint status = enter ? J(MonitorEnter, o) : J(MonitorExit, o);
	J(ExceptionClear);
	return status;
}

NATIVE(jobject, buffers, jobject buffer) {
	static char memory[3];
	char *address = J(GetDirectBufferAddress, buffer);
	jobject own = J(NewDirectByteBuffer, memory, sizeof memory);
	return list(env, 2, own, format(env, "%d %ld %d", address ? *address : -1, (long)J(GetDirectBufferCapacity, buffer), J(GetDirectBufferAddress, own) == memory));
}

struct visit { jobject action; JavaVMAttachArgs *args; int daemon, codes[4]; };

static void *visit(void *arg) {
	struct visit *v = arg;
	JNIEnv *env, *again;
	v->codes[0] = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6);
	v->codes[1] = (v->daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, v->args);
	(*vm)->AttachCurrentThread(vm, (void **)&again, NULL);
	v->codes[2] = env == again && J(FindClass, "Functions$Base") != NULL;
	run(env, v->action);
	v->codes[3] = (*vm)->DetachCurrentThread(vm);
	return NULL;
}

NATIVE(void, onThreads, jobject action, jobject group) {
	JavaVMAttachArgs named = {JNI_VERSION_1_6, "visitor", J(NewGlobalRef, group)};
	for (int i = 0; i < 2; i++) {
		struct visit v = {J(NewGlobalRef, action), i ? &named : NULL, i};
		pthread_t thread;
		pthread_create(&thread, NULL, visit, &v);
		pthread_join(thread, NULL);
		SHOW("visit %d %d %d %d", v.codes[0], v.codes[1], v.codes[2], v.codes[3]);
	}
	SHOW("detach in a call %d", (*vm)->DetachCurrentThread(vm));
}

NATIVE(jlong, osThread) { return (jlong)pthread_self(); }

NATIVE(jint, descend, jint depth) { return J(CallStaticIntMethod, self, J(GetStaticMethodID, self, "descendInJava", "(I)I"), depth); }

NATIVE(void, spinUntilSet, jintArray flags) {
	jint flag = 1;
	J(SetIntArrayRegion, flags, 0, 1, &flag);
	do {
		usleep(1000);
		J(GetIntArrayRegion, flags, 1, 1, &flag);
	} while (!flag);
}

NATIVE(jobject, either, jobject a, jobject b, jboolean first) { return first ? a : b; }

NATIVE(jdouble, scale, jdouble x, jlong by) { return x * by; }

NATIVE(void, gate, jint action) {
	static _Atomic int open;
	if (action == 2) open = 1;
	while (action == 1 && !open) usleep(1000);
}
