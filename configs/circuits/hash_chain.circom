pragma circom 2.0.0;

// An example for the r1cs workload, and not a secure hash. It has short rows, a long row, empty
// rows, and both small and large coefficients.

// out = (in + constant)^5
template Round(constant) {
    signal input in;
    signal output out;
    signal square <== (in + constant) * (in + constant);
    signal fourth <== square * square;
    out <== fourth * (in + constant);
}

// Holds only if in is below 2^n.
template Range(n) {
    signal input in;
    signal bits[n];
    var sum = 0;
    for (var i = 0; i < n; i++) {
        bits[i] <-- (in >> i) & 1;
        bits[i] * (bits[i] - 1) === 0;
        sum += bits[i] * 2 ** i;
    }
    sum === in;
}

// The prover knows a 32-bit secret that hashes, with the salt, to the digest.
template HashChain(rounds) {
    signal input secret;
    signal input salt;
    signal output digest;
    Range(32)(secret);
    signal state[rounds + 1];
    state[0] <== secret + salt * 2 ** 32;
    for (var i = 0; i < rounds; i++) {
        state[i + 1] <== Round(7 ** (100 + i))(state[i]);
    }
    digest <== state[rounds] + secret;
}

component main {public [salt]} = HashChain(16);
