package asm

import "github.com/twitchyliquid64/golang-asm/obj/x86"

var sseAES = [...]sseOp{
	AESEncrypt: {x86.AAESENC, x86.AVAESENC}, AESEncryptLast: {x86.AAESENCLAST, x86.AVAESENCLAST},
	AESDecrypt: {x86.AAESDEC, x86.AVAESDEC}, AESDecryptLast: {x86.AAESDECLAST, x86.AVAESDECLAST},
}

func (t amd64Target) aes(round AESRound, dst, state, key FReg) {
	t.sse3(sseAES[round], dst, state, t.freg(t.rescue(key, dst, state)))
}
