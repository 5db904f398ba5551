# Checks a witness against a circom circuit, as `snarkjs wtns check` does, on one RTX 4060 Ti.
version: 1
system:
  preset: rtx4060ti
workload:
  name: r1cs
  circuit: ../circuits/hash_chain.r1cs
  witness: ../circuits/hash_chain.wtns
