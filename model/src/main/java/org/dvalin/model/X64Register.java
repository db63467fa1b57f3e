package org.dvalin.model;

/**
 * The registers of x86-64, numbered as in the x86-64 psABI, "DWARF Register Number Mapping". The general-purpose
 * registers are declared first, in instruction encoding order.
 */
public enum X64Register implements Register {
    RAX(0),
    RCX(2),
    RDX(1),
    RBX(3),
    RSP(7),
    RBP(6),
    RSI(4),
    RDI(5),
    R8(8),
    R9(9),
    R10(10),
    R11(11),
    R12(12),
    R13(13),
    R14(14),
    R15(15),
    XMM0(17),
    XMM1(18),
    XMM2(19),
    XMM3(20),
    XMM4(21),
    XMM5(22),
    XMM6(23),
    XMM7(24),
    XMM8(25),
    XMM9(26),
    XMM10(27),
    XMM11(28),
    XMM12(29),
    XMM13(30),
    XMM14(31),
    XMM15(32),
    XMM16(67),
    XMM17(68),
    XMM18(69),
    XMM19(70),
    XMM20(71),
    XMM21(72),
    XMM22(73),
    XMM23(74),
    XMM24(75),
    XMM25(76),
    XMM26(77),
    XMM27(78),
    XMM28(79),
    XMM29(80),
    XMM30(81),
    XMM31(82),
    K0(118),
    K1(119),
    K2(120),
    K3(121),
    K4(122),
    K5(123),
    K6(124),
    K7(125),
    RIP(16);

    private final int number;

    X64Register(int number) {
        this.number = number;
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public Architecture architecture() {
        return Architecture.X86_64;
    }
}
