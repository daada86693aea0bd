#include <jni.h>

JNIEXPORT jint Java_Calls_add(JNIEnv *env, jclass self, jint a, jint b) { return a + b; }

JNIEXPORT jint Java_Calls_first(JNIEnv *env, jclass self, jintArray array) {
	jint *numbers = (*env)->GetPrimitiveArrayCritical(env, array, NULL), first = numbers[0];
	(*env)->ReleasePrimitiveArrayCritical(env, array, numbers, JNI_ABORT);
	return first;
}

JNIEXPORT jint Java_Calls_back(JNIEnv *env, jclass self, jint a) {
	static jmethodID next;
	if (!next) next = (*env)->GetStaticMethodID(env, self, "next", "(I)I");
	return (*env)->CallStaticIntMethod(env, self, next, a);
}
