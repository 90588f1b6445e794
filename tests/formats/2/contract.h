/* clang-format off */
/* Written by `golden-guard update` from the contract. Edit the contract, not this file. */
#ifndef GG_CONTRACT_A2CDE373CF64_H
#define GG_CONTRACT_A2CDE373CF64_H

#define CONTRACT_HASH "a2cde373cf64"

#define GAIN 0.1f
#define GAIN_F64 0.1
#define LIMIT 20
#define KEY 18446744073709551615ULL
#define EDGES {2147483647, 2147483648LL, (-2147483648LL)}
#define ENDS {"first", "last", "zero", "residue"}
#define ENDS_FIRST 0
#define ENDS_LAST 1
#define ENDS_ZERO 2
#define ENDS_RESIDUE 3
#define OPEN ("OPEN is undecided in the contract" +)

#endif
