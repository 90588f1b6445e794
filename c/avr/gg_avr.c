/* Start-up for simavr's ATmega1284P. An AVR has no faults, so this looks for their effects. */
#include <avr/interrupt.h>
#include <avr/sleep.h>

#include "gg_harness.h"

#define SIGNAL_ABORT 6
#define RESTARTED 0x100 /* these two are named in golden_guard/native/harness/protocol.py */
#define STACK_OVERFLOWED 0x101
#define MARK UINT32_C(0x5AC3E10F)
#define CANARY_BYTES 64

/* simavr starts with the RAM cleared, and a jump to address 0 leaves this section as it is. It
 * lies between the variables and the heap, so a stack that overflows passes through it. */
static volatile struct {
    uint32_t has_started;
    uint8_t canary[CANARY_BYTES];
} watch __attribute__((section(".noinit")));

/* simavr ends when the core sleeps with its interrupts off. */
__attribute__((noreturn)) static void stop(void)
{
    for (;;) {
        cli();
        sleep_mode();
    }
}

static void clear_canary(void)
{
    uint8_t i;
    for (i = 0; i < CANARY_BYTES; i++) {
        watch.canary[i] = 0xA5;
    }
}

static void fault(unsigned number)
{
    clear_canary();
    gg_record_value("fault", number, 0);
    stop();
}

GG_WEAK void gg_write(const char *text)
{
    uint8_t i;
    for (i = 0; i < CANARY_BYTES; i++) {
        if (watch.canary[i] != 0xA5) {
            fault(STACK_OVERFLOWED);
        }
    }
    /* simavr takes each byte at once. It would sleep in real time if the UART were polled. */
    UCSR0B = 1 << TXEN0;
    while (*text) {
        UDR0 = *text++;
    }
}

GG_WEAK void abort(void)
{
    gg_record("signal", SIGNAL_ABORT);
    stop();
}

__attribute__((used)) void gg_on_reset(void)
{
    if (watch.has_started == MARK) {
        fault(RESTARTED);
    }
    watch.has_started = MARK;
    clear_canary();
}

/* This runs before the variables are cleared, so after a restart the run's key is still there. */
__attribute__((naked, used, section(".init3"))) static void before_main(void)
{
    __asm__("call gg_on_reset");
}

__attribute__((naked, used, section(".fini1"))) static void after_main(void)
{
    __asm__("jmp %x0" : : "i"(stop));
}
