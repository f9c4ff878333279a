//! How the language spells each operation, flag and attribute.

use crate::ir::{
    AtomicOp, AttributeKind, BinaryOp, CastOp, Linkage, MathFlags, Ordering, Predicate,
};

/// Values and their words. Where a value has several words, the first is printed.
pub(super) struct Keywords<T: 'static>(pub(super) &'static [(T, &'static str)]);

impl<T: Copy + PartialEq> Keywords<T> {
    pub(super) fn word(&self, value: T) -> Option<&'static str> {
        self.0.iter().find(|(known, _)| *known == value).map(|&(_, word)| word)
    }

    /// Inlined, the search becomes a few comparisons with constants.
    #[inline(always)]
    pub(super) fn value(&self, word: &str) -> Option<T> {
        self.0.iter().find(|(_, known)| *known == word).map(|&(value, _)| value)
    }

    /// For messages.
    pub(super) fn list(&self) -> String {
        self.0.iter().map(|&(_, word)| word).collect::<Vec<_>>().join(", ")
    }
}

pub(super) const INTEGER_OPERATIONS: Keywords<BinaryOp> = Keywords(&[
    (BinaryOp::Add, "add"),
    (BinaryOp::Sub, "sub"),
    (BinaryOp::Mul, "mul"),
    (BinaryOp::UDiv, "udiv"),
    (BinaryOp::SDiv, "sdiv"),
    (BinaryOp::URem, "urem"),
    (BinaryOp::SRem, "srem"),
    (BinaryOp::Shl, "shl"),
    (BinaryOp::LShr, "lshr"),
    (BinaryOp::AShr, "ashr"),
    (BinaryOp::And, "and"),
    (BinaryOp::Or, "or"),
    (BinaryOp::Xor, "xor"),
]);

pub(super) const FLOAT_OPERATIONS: Keywords<BinaryOp> = Keywords(&[
    (BinaryOp::Add, "fadd"),
    (BinaryOp::Sub, "fsub"),
    (BinaryOp::Mul, "fmul"),
    (BinaryOp::SDiv, "fdiv"),
    (BinaryOp::SRem, "frem"),
]);

/// `fast` includes the other flags, and is printed without them.
pub(super) const FLOAT_FLAGS: Keywords<u8> =
    Keywords(&[(MathFlags::FAST.0, "fast"), (2, "nnan"), (4, "ninf"), (8, "nsz"), (16, "arcp")]);

/// The bit of [`MathFlags`] that stands for `fast`.
pub(super) const UNSAFE_ALGEBRA: u8 = 1;

/// The bits of [`MathFlags`] that an operation on integers can have.
pub(super) fn integer_flags(op: BinaryOp) -> Keywords<u8> {
    use BinaryOp::{AShr, Add, LShr, Mul, SDiv, Shl, Sub, UDiv};
    Keywords(match op {
        Add | Sub | Mul | Shl => &[(1, "nuw"), (2, "nsw")],
        UDiv | SDiv | LShr | AShr => &[(1, "exact")],
        _ => &[],
    })
}

pub(super) const CASTS: Keywords<CastOp> = Keywords(&[
    (CastOp::Trunc, "trunc"),
    (CastOp::ZExt, "zext"),
    (CastOp::SExt, "sext"),
    (CastOp::FpToUi, "fptoui"),
    (CastOp::FpToSi, "fptosi"),
    (CastOp::UiToFp, "uitofp"),
    (CastOp::SiToFp, "sitofp"),
    (CastOp::FpTrunc, "fptrunc"),
    (CastOp::FpExt, "fpext"),
    (CastOp::PtrToInt, "ptrtoint"),
    (CastOp::IntToPtr, "inttoptr"),
    (CastOp::Bitcast, "bitcast"),
    (CastOp::AddrSpaceCast, "addrspacecast"),
]);

pub(super) const INTEGER_PREDICATES: Keywords<Predicate> = Keywords(&[
    (Predicate::Eq, "eq"),
    (Predicate::Ne, "ne"),
    (Predicate::Ugt, "ugt"),
    (Predicate::Uge, "uge"),
    (Predicate::Ult, "ult"),
    (Predicate::Ule, "ule"),
    (Predicate::Sgt, "sgt"),
    (Predicate::Sge, "sge"),
    (Predicate::Slt, "slt"),
    (Predicate::Sle, "sle"),
]);

pub(super) const FLOAT_PREDICATES: Keywords<Predicate> = Keywords(&[
    (Predicate::FFalse, "false"),
    (Predicate::FOeq, "oeq"),
    (Predicate::FOgt, "ogt"),
    (Predicate::FOge, "oge"),
    (Predicate::FOlt, "olt"),
    (Predicate::FOle, "ole"),
    (Predicate::FOne, "one"),
    (Predicate::FOrd, "ord"),
    (Predicate::FUno, "uno"),
    (Predicate::FUeq, "ueq"),
    (Predicate::FUgt, "ugt"),
    (Predicate::FUge, "uge"),
    (Predicate::FUlt, "ult"),
    (Predicate::FUle, "ule"),
    (Predicate::FUne, "une"),
    (Predicate::FTrue, "true"),
]);

pub(super) const ATOMIC_OPERATIONS: Keywords<AtomicOp> = Keywords(&[
    (AtomicOp::Exchange, "xchg"),
    (AtomicOp::Add, "add"),
    (AtomicOp::Sub, "sub"),
    (AtomicOp::And, "and"),
    (AtomicOp::Nand, "nand"),
    (AtomicOp::Or, "or"),
    (AtomicOp::Xor, "xor"),
    (AtomicOp::Max, "max"),
    (AtomicOp::Min, "min"),
    (AtomicOp::UMax, "umax"),
    (AtomicOp::UMin, "umin"),
]);

pub(super) const ORDERINGS: Keywords<Ordering> = Keywords(&[
    (Ordering::Unordered, "unordered"),
    (Ordering::Monotonic, "monotonic"),
    (Ordering::Acquire, "acquire"),
    (Ordering::Release, "release"),
    (Ordering::AcquireRelease, "acq_rel"),
    (Ordering::SequentiallyConsistent, "seq_cst"),
]);

pub(super) const LINKAGES: Keywords<Linkage> = Keywords(&[
    (Linkage::External, "external"),
    (Linkage::Appending, "appending"),
    (Linkage::Internal, "internal"),
    (Linkage::ExternalWeak, "extern_weak"),
    (Linkage::Common, "common"),
    (Linkage::Private, "private"),
    (Linkage::AvailableExternally, "available_externally"),
    (Linkage::WeakAny, "weak"),
    (Linkage::WeakOdr, "weak_odr"),
    (Linkage::LinkOnceAny, "linkonce"),
    (Linkage::LinkOnceOdr, "linkonce_odr"),
]);

pub(super) const VISIBILITIES: Keywords<u8> =
    Keywords(&[(0, "default"), (1, "hidden"), (2, "protected")]);

pub(super) const DLL_STORAGE: Keywords<u8> = Keywords(&[(1, "dllimport"), (2, "dllexport")]);

/// What may follow `thread_local` in parentheses. Without one, the mode is 1.
pub(super) const THREAD_LOCAL_MODES: Keywords<u8> =
    Keywords(&[(2, "localdynamic"), (3, "initialexec"), (4, "localexec")]);

pub(super) const COMDAT_SELECTIONS: Keywords<u8> = Keywords(&[
    (1, "any"),
    (2, "exactmatch"),
    (3, "largest"),
    (4, "noduplicates"),
    (5, "samesize"),
]);

/// Any other is `cc` and its number.
pub(super) const CALLING_CONVENTIONS: Keywords<u16> =
    Keywords(&[(0, "ccc"), (8, "fastcc"), (9, "coldcc"), (75, "spir_func"), (76, "spir_kernel")]);

/// The parts of an [`ir::CallConvention`](crate::ir::CallConvention).
pub(super) mod call_bits {
    pub(in crate::ir::text) const TAIL: u16 = 1;
    pub(in crate::ir::text) const MUST_TAIL: u16 = 1 << 14;
    pub(in crate::ir::text) const CONVENTION_SHIFT: u16 = 1;
    pub(in crate::ir::text) const LAST_CONVENTION: u16 = 1023;
}

pub(super) const ALIGN: AttributeKind = AttributeKind(1);

/// The attributes that have a number.
pub(super) const NUMBER_ATTRIBUTES: Keywords<AttributeKind> = Keywords(&[
    (ALIGN, "align"),
    (AttributeKind(25), "alignstack"),
    (AttributeKind(41), "dereferenceable"),
    (AttributeKind(42), "dereferenceable_or_null"),
]);

/// In the order in which LLVM prints them.
pub(super) const FLAG_ATTRIBUTES: Keywords<AttributeKind> = Keywords(&[
    (AttributeKind(2), "alwaysinline"),
    (AttributeKind(35), "builtin"),
    (AttributeKind(3), "byval"),
    (AttributeKind(38), "inalloca"),
    (AttributeKind(36), "cold"),
    (AttributeKind(43), "convergent"),
    (AttributeKind(4), "inlinehint"),
    (AttributeKind(5), "inreg"),
    (AttributeKind(40), "jumptable"),
    (AttributeKind(6), "minsize"),
    (AttributeKind(7), "naked"),
    (AttributeKind(8), "nest"),
    (AttributeKind(9), "noalias"),
    (AttributeKind(10), "nobuiltin"),
    (AttributeKind(11), "nocapture"),
    (AttributeKind::NO_DUPLICATE, "noduplicate"),
    (AttributeKind(13), "noimplicitfloat"),
    (AttributeKind(14), "noinline"),
    (AttributeKind(15), "nonlazybind"),
    (AttributeKind(39), "nonnull"),
    (AttributeKind(16), "noredzone"),
    (AttributeKind::NO_RETURN, "noreturn"),
    (AttributeKind::NO_UNWIND, "nounwind"),
    (AttributeKind(19), "optsize"),
    (AttributeKind(37), "optnone"),
    (AttributeKind::READ_NONE, "readnone"),
    (AttributeKind::READ_ONLY, "readonly"),
    (AttributeKind::ARGUMENT_MEMORY_ONLY, "argmemonly"),
    (AttributeKind(22), "returned"),
    (AttributeKind(23), "returns_twice"),
    (AttributeKind(24), "signext"),
    (AttributeKind(26), "ssp"),
    (AttributeKind(27), "sspreq"),
    (AttributeKind(28), "sspstrong"),
    (AttributeKind(44), "safestack"),
    (AttributeKind(29), "sret"),
    (AttributeKind(30), "sanitize_address"),
    (AttributeKind(31), "sanitize_thread"),
    (AttributeKind(32), "sanitize_memory"),
    (AttributeKind(33), "uwtable"),
    (AttributeKind(34), "zeroext"),
]);
