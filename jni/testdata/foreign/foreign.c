#include <pthread.h>
#include <stdint.h>

struct mixed { int8_t a; double b; };
struct floats { float x, y, z; };
struct pair { int64_t a, b; };
struct big { int64_t a; double b; int16_t c[5]; };

#define TWICE(name, change) \
	struct name twice_##name(struct name v) { change; return v; } \
	struct name through_##name(struct name (*f)(struct name), struct name v) { return twice_##name(f(v)); }

TWICE(mixed, v.a *= 2; v.b *= 2)
TWICE(floats, v.x *= 2; v.y *= 2; v.z *= 2)
TWICE(pair, v.a *= 2; v.b *= 2)
TWICE(big, v.a *= 2; v.b *= 2; v.c[4] *= 2)

#define MANY _Bool a, int8_t b, uint16_t c, int16_t d, int32_t e, int64_t f, float g, double h, int8_t i, int64_t j, int32_t k, \
	float l, double m, double n, double o, double p, double q, float r, double s

float relay(float (*to)(MANY), MANY) { return to(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s) + 1; }

int8_t low_byte(int32_t x) { return x; }

static void *twice(void *f) {
	((void (*)(void))f)();
	((void (*)(void))f)();
	return 0;
}

void on_thread(void (*f)(void)) {
	pthread_t thread;
	pthread_create(&thread, 0, twice, f);
	pthread_join(thread, 0);
}
