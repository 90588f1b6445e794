/* clang-format off */
/* Written by `golden-guard update` from the contract. Edit the contract, not this file. */
#ifndef GG_CONTRACT_6B58535888D9_H
#define GG_CONTRACT_6B58535888D9_H

#define CONTRACT_HASH "6b58535888d9"

#define GAIN 0.5f
#define GAIN_F64 0.5
#define KEY 18446744073709551615ULL
#define SIDES {"left", "right"}
#define SIDES_LEFT 0
#define SIDES_RIGHT 1
#define OPEN ("OPEN is undecided in the contract" +)

#endif
