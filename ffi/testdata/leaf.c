#include <string.h>

// Takes far more stack than a goroutine has.
long sum_of_megabyte(long byte) {
	char bytes[1 << 20];
	memset(bytes, byte, sizeof bytes);
	long sum = 0;
	for (volatile char *p = bytes; p < bytes + sizeof bytes; p += 64) sum += *p;
	return sum;
}
