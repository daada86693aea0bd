#include "textflag.h"

TEXT ·PublishFence(SB), NOSPLIT|NOFRAME, $0-0
	DMB $0xa // inner shareable, stores
	RET
