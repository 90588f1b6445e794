/* Added to the linker's own script. The program lies in the board's 16 MB of RAM, and QEMU puts
 * the stack in the largest stretch of RAM that is left, so that has to be the one behind it. */
ASSERT(_end <= 0x21000000 + 11M, "the program and its vectors exceed the emulated board's 11 MB");
