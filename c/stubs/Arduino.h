/* Stands in for Arduino.h: its types and arithmetic, a clock that stands still, and a Serial that
 * prints nothing. There are no pins: code that reads one does not belong in a twin. */
#ifndef GG_STUB_ARDUINO_H
#define GG_STUB_ARDUINO_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "gg_flash.h"

typedef uint8_t byte;
typedef bool boolean;

#define PI 3.14159265358979323846
#define HALF_PI (PI / 2)
#define TWO_PI (PI * 2)
#define DEG_TO_RAD (PI / 180)
#define RAD_TO_DEG (180 / PI)
#define EULER 2.71828182845904523536

#define radians(angle) ((angle) * DEG_TO_RAD)
#define degrees(angle) ((angle) * RAD_TO_DEG)
#define sq(value) ((value) * (value))
#define constrain(value, least, most) \
    ((value) < (least) ? (least) : (value) > (most) ? (most) : (value))

#define lowByte(word) ((uint8_t)(word))
#define highByte(word) ((uint8_t)((word) >> 8))
#define bitRead(value, place) ((value) >> (place) & 1)
#define bitSet(value, place) ((value) |= 1UL << (place))
#define bitClear(value, place) ((value) &= ~(1UL << (place)))

#define F(text) (text)

#ifdef GG_NO_CLOCK /* so that a result cannot depend on the time unnoticed */
unsigned long millis(void);
unsigned long micros(void);
#else
static inline unsigned long millis(void) { return 0; }
static inline unsigned long micros(void) { return 0; }
#endif
static inline void delay(unsigned long time) { (void)time; }
static inline void delayMicroseconds(unsigned time) { (void)time; }
static inline void yield(void) {}

/* Only declared: setup() and loop() compile, and a call that reaches a pin does not link. */
enum { LOW, HIGH };
enum { INPUT, OUTPUT, INPUT_PULLUP, LED_BUILTIN = 13, A0, A1, A2, A3, A4, A5 };
void pinMode(int pin, int mode);
void digitalWrite(int pin, int level);
int digitalRead(int pin);
void analogWrite(int pin, int value);
int analogRead(int pin);

#ifdef __cplusplus
extern "C++" { /* avr-gcc takes a system header to be C */

/* Functions, since macros of these names would break the standard library's headers. */
template <class A, class B> auto min(A a, B b) -> decltype(a + b) { return b < a ? b : a; }
template <class A, class B> auto max(A a, B b) -> decltype(a + b) { return a < b ? b : a; }

static inline long map(long value, long from_low, long from_high, long to_low, long to_high)
{
    return to_low + (value - from_low) * (to_high - to_low) / (from_high - from_low);
}

enum { BIN = 2, OCT = 8, DEC = 10, HEX = 16 };

static const struct gg_serial {
    template <class... Any> void begin(const Any &...) const {}
    template <class... Any> void print(const Any &...) const {}
    template <class... Any> void println(const Any &...) const {}
    template <class... Any> void printf(const Any &...) const {}
    template <class... Any> void write(const Any &...) const {}
    void flush() const {}
    explicit operator bool() const { return true; }
} Serial = {};

}
#else

/* C's own abs() would cut a float to an int. Arduino's does not. */
#undef abs
#define abs(value) ((value) < 0 ? -(value) : (value))
#define min(a, b) ((b) < (a) ? (b) : (a))
#define max(a, b) ((a) < (b) ? (b) : (a))

#endif

#endif
