#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

long apply(long (*f)(long), long x) { return f(x) + 1; }

long length_through(long (*f)(const char *), const char *text) { return f(text); }

// Reads its arguments only after the callback, which may have collected or moved whatever Go had.
long sum_after(void (*f)(void), long *a, long *b, long *c, long *d, long *e, long *g, long *h, long *i, long *j, long *k) {
	f();
	return *a + *b + *c + *d + *e + *g + *h + *i + *j + *k;
}

struct job { long (*f)(long); long n, sum; };

static void *work(void *arg) {
	struct job *job = arg;
	for (long i = 0; i < job->n; i++) job->sum += job->f(i);
	return NULL;
}

long sum_on_threads(long (*f)(long), long n) {
	pthread_t threads[4];
	struct job jobs[4];
	long sum = 0;
	for (int i = 0; i < 4; i++) {
		jobs[i] = (struct job){f, n, 0};
		pthread_create(&threads[i], NULL, work, &jobs[i]);
	}
	for (int i = 0; i < 4; i++) {
		pthread_join(threads[i], NULL);
		sum += jobs[i].sum;
	}
	return sum;
}

// Widgets are never freed, so that a release too many shows as a negative count.
static atomic_int counts[200000], made;

atomic_int *widget_new(void) { atomic_int *w = &counts[made++]; *w = 1; return w; }
void widget_retain(atomic_int *w) { ++*w; }
void widget_release(atomic_int *w) { --*w; }
int widget_count(atomic_int *w) { return w ? *w : -100; }
int widget_count_after(atomic_int *w, void (*f)(void)) { f(); return *w; }

int widgets_unbalanced(void) {
	int n = 0;
	for (int i = 0; i < made; i++) n += counts[i] != 0;
	return n;
}
