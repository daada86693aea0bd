#include <jni.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static JavaVM *vm;
static jclass endings;
static pthread_t visitor;

JNIEXPORT jint Java_Endings_count(JNIEnv *env, jclass self) {
	static int calls;
	return ++calls;
}

JNIEXPORT void Java_Endings_fatal(JNIEnv *env, jclass self) {
	(*env)->FatalError(env, "beyond repair");
	_exit(99);
}

JNIEXPORT void Java_Endings_misuse(JNIEnv *env, jclass self) { (*env)->GetStringLength(env, self); }

JNIEXPORT void Java_Endings_repeat(JNIEnv *env, jclass self, jstring name) {
	jmethodID m = (*env)->GetStaticMethodID(env, self, (*env)->GetStringUTFChars(env, name, NULL), "()V");
	while (!(*env)->ExceptionOccurred(env)) (*env)->CallStaticVoidMethod(env, self, m);
	(*env)->ExceptionClear(env);
}

// Stays attached, and goes on calling until the VM is gone.
static void *visit(void *unused) {
	JNIEnv *env, *again;
	(*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
	jmethodID m = (*env)->GetStaticMethodID(env, endings, "visit", "()V");
	jintArray local = (*env)->NewIntArray(env, 1 << 20);
	jint *elements = (*env)->GetPrimitiveArrayCritical(env, local, NULL);
	while ((*vm)->GetEnv(vm, (void **)&again, JNI_VERSION_1_8) == JNI_OK) {
		(*env)->CallStaticVoidMethod(env, endings, m);
		usleep(100);
	}
	usleep(20000);
	(*env)->NewStringUTF(env, "too late");
	elements[0] = (*env)->GetArrayLength(env, local);
	(*env)->ReleasePrimitiveArrayCritical(env, local, elements, 0);
	return NULL;
}

JNIEXPORT void Java_Endings_startVisitor(JNIEnv *env, jclass self) {
	(*env)->GetJavaVM(env, &vm);
	endings = (*env)->NewGlobalRef(env, self);
	pthread_create(&visitor, NULL, visit, NULL);
}

// Stays in C until it is let go, and then asks for its VM and its env.
static atomic_int lingering, found_env;

JNIEXPORT void Java_Endings_linger(JNIEnv *env, jclass self) {
	for (lingering = 1; lingering;) usleep(100);
	JNIEnv *again = NULL;
	(*env)->GetJavaVM(env, &vm);
	(*vm)->GetEnv(vm, (void **)&again, JNI_VERSION_1_8);
	found_env = again == env;
}

_Bool is_lingering(void) { return lingering; }
void let_go(void) { lingering = 0; }
_Bool has_found_env(void) { return found_env; }

void join_visitor(void) { pthread_join(visitor, NULL); }
