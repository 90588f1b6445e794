/* Start-up for QEMU's MPS2 boards. newlib's _start does the rest, over semihosting. */
#include "gg_harness.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define CCR REGISTER(0xE000ED14)
#define CPACR REGISTER(0xE000ED88)
#define MPU_CTRL REGISTER(0xE000ED94)
#define MPU_RBAR REGISTER(0xE000ED9C)
#define MPU_RASR REGISTER(0xE000EDA0)

#define FIRST_STACK_TOP 0x20010000 /* until _start moves it, and again after a fault */
#define STACK_FLOOR 0x21D00000
#define STACK_BYTES 0x300000
#define SYS_WRITE0 0x04
#define SYS_EXIT 0x18
#define RUN_TIME_ERROR 0x20023
#define SIGNAL_ABORT 6

void _start(void);
void gg_fault(const uint32_t *frame, uint32_t exception);

static void semihost(uint32_t operation, uintptr_t argument)
{
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

/* Not through stdio, which firmware sources often point at a UART of their own. */
GG_WEAK void gg_write(const char *text)
{
    semihost(SYS_WRITE0, (uintptr_t)text);
}

__attribute__((noreturn)) static void stop(void)
{
    for (;;) {
        semihost(SYS_EXIT, RUN_TIME_ERROR);
    }
}

GG_WEAK void abort(void)
{
    gg_record("signal", SIGNAL_ABORT);
    stop();
}

__attribute__((used)) void gg_fault(const uint32_t *frame, uint32_t exception)
{
    const int frame_is_in_memory = (uintptr_t)frame - STACK_FLOOR < STACK_BYTES;
    gg_record_value("fault", exception, frame_is_in_memory ? frame[6] : 0);
    stop();
}

/* Moves to a fresh stack first: the old one may be what overflowed. */
__attribute__((naked)) static void on_fault(void)
{
    __asm__("mov r0, sp\n"
            "mrs r1, ipsr\n"
            "ldr r2, =" GG_TEXT_OF(FIRST_STACK_TOP) "\n"
            "mov sp, r2\n"
            "bl gg_fault\n"
            ".ltorg\n");
}

static void forbid(uint32_t region, uint32_t start, uint32_t log2_of_size)
{
    MPU_RBAR = start | 1 << 4 | region;
    MPU_RASR = (log2_of_size - 1) << 1 | 1;
}

static void on_reset(void)
{
#ifdef __ARM_FP
    CPACR |= UINT32_C(0xF) << 20;
#endif
#ifndef __ARM_FEATURE_UNALIGNED
    CCR |= 1 << 3; /* the board's core is an M3: have it trap unaligned access as an M0 does */
#endif
    forbid(0, 0, 23); /* the board has RAM there, but a null pointer should fault */
    forbid(1, STACK_FLOOR - (1 << 20), 20); /* and so should a stack that overflows */
    MPU_CTRL = 1 << 2 | 1;
    __asm__ volatile("dsb\nisb" ::: "memory");
    _start();
}

__attribute__((used, section(".gg_vectors"))) void (*const gg_vector_table[16])(void) = {
    (void (*)(void))FIRST_STACK_TOP,
    on_reset,
    on_fault, on_fault, on_fault, on_fault, on_fault, on_fault, on_fault,
    on_fault, on_fault, on_fault, on_fault, on_fault, on_fault, on_fault,
};
