package org.dvalin.formats.pe;

/** Constants of CodeView, named as in Microsoft's {@code cvinfo.h} and {@code cvconst.h}. */
public final class CodeView {
    private CodeView() {}

    // Sections and subsections
    public static final int CV_SIGNATURE_C13 = 4;
    public static final int DEBUG_S_SYMBOLS = 0xf1;
    public static final int DEBUG_S_LINES = 0xf2;
    public static final int DEBUG_S_STRINGTABLE = 0xf3;
    public static final int DEBUG_S_FILECHKSMS = 0xf4;
    public static final int DEBUG_S_INLINEELINES = 0xf6;
    public static final int CV_INLINEE_SOURCE_LINE_SIGNATURE = 0;
    public static final int CHKSUM_TYPE_NONE = 0;

    // Symbol records
    public static final int S_END = 0x0006;
    public static final int S_BLOCK32 = 0x1103;
    public static final int S_FRAMEPROC = 0x1012;
    public static final int S_OBJNAME = 0x1101;
    public static final int S_CONSTANT = 0x1107;
    public static final int S_UDT = 0x1108;
    public static final int S_LDATA32 = 0x110c;
    public static final int S_GDATA32 = 0x110d;
    public static final int S_PUB32 = 0x110e;
    public static final int S_LPROC32 = 0x110f;
    public static final int S_GPROC32 = 0x1110;
    public static final int S_REGREL32 = 0x1111;
    public static final int S_PROCREF = 0x1125;
    public static final int S_COMPILE3 = 0x113c;
    public static final int S_LOCAL = 0x113e;
    public static final int S_DEFRANGE_REGISTER = 0x1141;
    public static final int S_DEFRANGE_FRAMEPOINTER_REL = 0x1142;
    public static final int S_DEFRANGE_SUBFIELD_REGISTER = 0x1143;
    public static final int S_DEFRANGE_FRAMEPOINTER_REL_FULL_SCOPE = 0x1144;
    public static final int S_DEFRANGE_REGISTER_REL = 0x1145;
    public static final int S_LPROC32_ID = 0x1146;
    public static final int S_GPROC32_ID = 0x1147;
    public static final int S_BUILDINFO = 0x114c;
    public static final int S_INLINESITE = 0x114d;
    public static final int S_INLINESITE_END = 0x114e;
    public static final int S_INLINESITE2 = 0x115d;

    // Fields of symbol records
    public static final int CV_CFL_CXX = 0x01;
    public static final int CV_CFL_X64 = 0xd0;
    public static final int CV_PFLAG_NOFPO = 0x01;
    public static final int CV_PFLAG_OPTDBGINFO = 0x80;
    public static final int cvpsfFunction = 0x2;

    // CV_LVARFLAGS
    public static final int fIsParam = 0x1;
    public static final int fIsOptimizedOut = 0x100;

    // Flags of FRAMEPROCSYM, and the bit positions of its two base register fields
    public static final int fHasAlloca = 0x1;
    public static final int fWasInlined = 0x800;
    public static final int encodedLocalBasePointer = 14;
    public static final int encodedParamBasePointer = 16;

    // Binary annotations
    public static final int BA_OP_ChangeCodeOffset = 3;
    public static final int BA_OP_ChangeCodeLength = 4;
    public static final int BA_OP_ChangeFile = 5;
    public static final int BA_OP_ChangeLineOffset = 6;
    public static final int BA_OP_ChangeCodeOffsetAndLineOffset = 11;
    public static final int BA_OP_ChangeCodeLengthAndCodeOffset = 12;

    // Type and id records
    public static final int CV_FIRST_NONPRIM = 0x1000;
    public static final int LF_POINTER = 0x1002;
    public static final int LF_PROCEDURE = 0x1008;
    public static final int LF_MFUNCTION = 0x1009;
    public static final int LF_ARGLIST = 0x1201;
    public static final int LF_FIELDLIST = 0x1203;
    public static final int LF_METHODLIST = 0x1206;
    public static final int LF_BCLASS = 0x1400;
    public static final int LF_INDEX = 0x1404;
    public static final int LF_ARRAY = 0x1503;
    public static final int LF_CLASS = 0x1504;
    public static final int LF_STRUCTURE = 0x1505;
    public static final int LF_UNION = 0x1506;
    public static final int LF_MEMBER = 0x150d;
    public static final int LF_STMEMBER = 0x150e;
    public static final int LF_METHOD = 0x150f;
    public static final int LF_ONEMETHOD = 0x1511;
    public static final int LF_FUNC_ID = 0x1601;
    public static final int LF_MFUNC_ID = 0x1602;
    public static final int LF_BUILDINFO = 0x1603;
    public static final int LF_STRING_ID = 0x1605;

    // Numeric leaves and padding
    public static final int LF_NUMERIC = 0x8000;
    public static final int LF_LONG = 0x8003;
    public static final int LF_ULONG = 0x8004;
    public static final int LF_QUADWORD = 0x8009;
    public static final int LF_UQUADWORD = 0x800a;
    public static final int LF_PAD0 = 0xf0;

    // Fields of type records
    public static final int CV_private = 1;
    public static final int CV_protected = 2;
    public static final int CV_public = 3;
    public static final int CV_MTstatic = 2;
    public static final int CV_CALL_NEAR_C = 0;
    public static final int CV_PTR_64 = 0x0c;
    public static final int CV_TM_NPTR64 = 6;
    public static final int CV_PROP_FWDREF = 0x80;

    // Primitive types
    public static final int T_NOTYPE = 0x00;
    public static final int T_VOID = 0x03;
    public static final int T_CHAR = 0x10;
    public static final int T_SHORT = 0x11;
    public static final int T_QUAD = 0x13;
    public static final int T_OCT = 0x14;
    public static final int T_UCHAR = 0x20;
    public static final int T_USHORT = 0x21;
    public static final int T_UQUAD = 0x23;
    public static final int T_UOCT = 0x24;
    public static final int T_BOOL08 = 0x30;
    public static final int T_BOOL16 = 0x31;
    public static final int T_BOOL32 = 0x32;
    public static final int T_BOOL64 = 0x33;
    public static final int T_REAL32 = 0x40;
    public static final int T_REAL64 = 0x41;
    public static final int T_REAL16 = 0x46;
    public static final int T_RCHAR = 0x70;
    public static final int T_WCHAR = 0x71;
    public static final int T_INT4 = 0x74;
    public static final int T_UINT4 = 0x75;
    public static final int T_CHAR32 = 0x7b;

    // Registers. Some constants start a consecutive range; the narrow registers are ordered A, C, D, B.
    public static final int CV_AMD64_AL = 1;
    public static final int CV_AMD64_AX = 9;
    public static final int CV_AMD64_EAX = 17;
    public static final int CV_AMD64_RIP = 33;
    public static final int CV_AMD64_XMM0 = 154;
    public static final int CV_AMD64_XMM8 = 252;
    public static final int CV_AMD64_SIL = 324;
    public static final int CV_AMD64_DIL = 325;
    public static final int CV_AMD64_BPL = 326;
    public static final int CV_AMD64_SPL = 327;
    public static final int CV_AMD64_RAX = 328;
    public static final int CV_AMD64_RBX = 329;
    public static final int CV_AMD64_RCX = 330;
    public static final int CV_AMD64_RDX = 331;
    public static final int CV_AMD64_RSI = 332;
    public static final int CV_AMD64_RDI = 333;
    public static final int CV_AMD64_RBP = 334;
    public static final int CV_AMD64_RSP = 335;
    public static final int CV_AMD64_R8 = 336;
    public static final int CV_AMD64_R8B = 344;
    public static final int CV_AMD64_R8W = 352;
    public static final int CV_AMD64_R8D = 360;
    public static final int CV_AMD64_XMM16 = 694;
    public static final int CV_AMD64_K0 = 758;
}
