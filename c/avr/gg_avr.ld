/* Added to the linker's own script. The RAM starts at 0x800100, and 2 KB of it are for the stack. */
ASSERT(_end <= 0x800100 + 14K, "the variables and buffers exceed the emulated board's 14 KB");
ASSERT(__data_load_end <= 128K, "the program and its vectors exceed the emulated board's 128 KB");
