// A step that no compiler can take many of at once.
FUNCTION u32 next_state(u32 state) { return (state ^ state >> 15) * 0x2c1b3c6du + 1; }
