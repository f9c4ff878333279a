//! Arithmetic, comparisons, casts, and the members of structs and vectors.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::function::FunctionBuilder;
use super::module::ModuleBuilder;
use super::owner::ensure;
use super::value::{Operand, Type, Value};
use crate::ir::{self, BinaryOp, CastOp, MathFlags, Predicate, TypeId};
use crate::{Error, Result};

/// Declares an enum, and for each variant its form on integers and on floats, where it has one.
macro_rules! by_operand_type {
    (@form $ir:ident -) => { None };
    (@form $ir:ident $form:ident) => { Some($ir::$form) };
    (
        $(#[$meta:meta])*
        pub enum $type:ident: $ir:ident { $($(#[$doc:meta])* $variant:ident = $int:tt $float:tt,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$doc])* $variant,)+
        }

        impl $type {
            fn on(self, is_float: bool) -> Option<$ir> {
                match self {
                    $(Self::$variant if is_float => by_operand_type!(@form $ir $float),
                    Self::$variant => by_operand_type!(@form $ir $int),)+
                }
            }
        }
    };
}

by_operand_type! {
    /// An operator on two integers or two floats. Integers wrap.
    pub enum Binary: BinaryOp {
        /// `+`
        Add = Add Add,
        /// `-`
        Sub = Sub Sub,
        /// `*`
        Mul = Mul Mul,
        /// `/` on floats or signed integers.
        Div = SDiv SDiv,
        /// `/` on unsigned integers.
        UDiv = UDiv -,
        /// `%` on floats or signed integers.
        Rem = SRem SRem,
        /// `%` on unsigned integers.
        URem = URem -,
        /// `<<`. For any shift, the count must be below the width.
        Shl = Shl -,
        /// `>>` that copies the sign.
        Shr = AShr -,
        /// `>>` that fills with zeros.
        UShr = LShr -,
        /// `&`
        And = And -,
        /// `|`
        Or = Or -,
        /// `^`
        Xor = Xor -,
    }
}

by_operand_type! {
    /// A comparison. The plain ones take floats or signed integers, and treat NaN as Rust does.
    ///
    /// `U` is for unsigned on integers, and on floats for unordered: true if either is NaN.
    ///
    /// That holds whether or not the code is precise. Arithmetic that is not
    /// [precise](FunctionBuilder::set_precise) need not give NaN where it should.
    pub enum Compare: Predicate {
        /// `==`
        Eq = Eq FOeq,
        /// `!=`
        Ne = Ne FUne,
        /// `<`
        Lt = Slt FOlt,
        /// `<=`
        Le = Sle FOle,
        /// `>`
        Gt = Sgt FOgt,
        /// `>=`
        Ge = Sge FOge,
        /// `<`, unsigned or unordered.
        ULt = Ult FUlt,
        /// `<=`, unsigned or unordered.
        ULe = Ule FUle,
        /// `>`, unsigned or unordered.
        UGt = Ugt FUgt,
        /// `>=`, unsigned or unordered.
        UGe = Uge FUge,
        /// Floats that are equal, or of which either is NaN.
        UnorderedEq = - FUeq,
        /// Floats that differ, of which neither is NaN.
        OrderedNe = - FOne,
    }
}

/// How a cast reads its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cast {
    /// Converts the number, taking an integer on either side as signed.
    Signed,
    /// Converts the number, taking an integer on either side as unsigned. `true` becomes 1.
    Unsigned,
    /// Keeps the bits. Both types have one width, or are pointers into one address space.
    Bits,
}

/// Arithmetic. On vectors it works on each element.
impl FunctionBuilder<'_> {
    /// Applies an operator to two values of one type.
    #[track_caller]
    pub fn binary(&mut self, op: Binary, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        self.compute(format_args!("binary({op:?})"), |f| {
            let operands = f.pair(left.into(), right.into())?;
            let ty = operands[0].ty;
            let (op, flags) = f.form_for(ty, |is_float| op.on(is_float))?;
            // A zero that folding has found may be in code that never runs.
            let divides = matches!(op, BinaryOp::SDiv | BinaryOp::UDiv) && !f.simplifies;
            ensure(!divides || f.integer(operands[1]) != Some(0), || "division by zero".into())?;
            f.push(ir::Op::Binary { op, flags }, ty, &operands)
        })
    }

    /// `left + right`
    #[track_caller]
    pub fn add(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        self.binary(Binary::Add, left, right)
    }

    /// `left - right`
    #[track_caller]
    pub fn sub(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        self.binary(Binary::Sub, left, right)
    }

    /// `left * right`
    #[track_caller]
    pub fn mul(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        self.binary(Binary::Mul, left, right)
    }

    /// Compares two values of one type, giving a `BOOL`.
    #[track_caller]
    pub fn compare(
        &mut self,
        op: Compare,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) -> Value {
        self.compute(format_args!("compare({op:?})"), |f| {
            let operands = f.pair(left.into(), right.into())?;
            let (predicate, flags) = f.form_for(operands[0].ty, |is_float| op.on(is_float))?;
            let flags =
                if f.module.settings.has_fast_comparisons { flags } else { MathFlags::NONE };
            let boolean = f.module.ty(Type::BOOL)?;
            let ty = f.module.shaped_like(operands[0].ty, boolean)?;
            f.push(ir::Op::Compare { predicate, flags }, ty, &operands)
        })
    }

    /// One of two values of one type.
    #[track_caller]
    pub fn select(
        &mut self,
        condition: impl Into<Value>,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Value {
        self.compute("select", |f| {
            let [if_true, if_false] = f.pair(if_true.into(), if_false.into())?;
            f.form_for(if_true.ty, |_| Some(()))?;
            let (condition, boolean) =
                (f.operand(condition.into(), None)?, f.module.ty(Type::BOOL)?);
            if condition.ty != f.module.shaped_like(if_true.ty, boolean)? {
                f.module.expect_type(condition.ty, Some(boolean))?;
            }
            f.push(ir::Op::Select, if_true.ty, &[condition, if_true, if_false])
        })
    }

    /// The value as another type, or itself if it has that type. Floats round towards zero to
    /// become integers, and integers lose their high bits to become narrower, even to `BOOL`.
    #[track_caller]
    pub fn cast(&mut self, how: Cast, value: impl Into<Value>, to: Type) -> Value {
        self.compute(format_args!("cast({how:?})"), |f| {
            let value = f.operand(value.into(), None)?;
            let to = if to == Type::I8 { f.module.data_type(to)? } else { f.module.ty(to)? };
            if value.ty == to {
                return Ok(value);
            }
            let op = cast_between(f.module, how, value.ty, to).ok_or_else(|| {
                let (from, to) = (f.module.name(value.ty), f.module.name(to));
                Error::invalid(format!("there is no such cast from {from} to {to}"))
            })?;
            f.push(ir::Op::Cast(op), to, &[value])
        })
    }

    /// A field of the struct that an operation returned, or an element of a vector.
    #[track_caller]
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        self.compute("extract", |f| {
            let whole = f.operand(whole, None)?;
            f.member(whole, index)
        })
    }

    /// A copy of a vector with one element replaced.
    #[track_caller]
    pub fn insert(&mut self, vector: Value, index: u32, element: impl Into<Value>) -> Value {
        self.compute("insert", |f| {
            let vector = f.operand(vector, None)?;
            let is_vector = matches!(f.module.ir[vector.ty], ir::Type::Vector { .. });
            ensure(is_vector, || format!("expected a vector, found {}", f.module.name(vector.ty)))?;
            let ty = f.member_type(vector.ty, index.into())?;
            let (element, index) =
                (f.operand(element.into(), Some(ty))?, f.operand(index.into(), None)?);
            f.push(ir::Op::InsertElement, vector.ty, &[vector, element, index])
        })
    }

    pub(super) fn member(&mut self, whole: Operand, index: u32) -> Result<Operand> {
        let ty = self.member_type(whole.ty, index.into())?;
        if let ir::Type::Vector { .. } = self.module.ir[whole.ty] {
            let index = self.operand(index.into(), None)?;
            return self.push(ir::Op::ExtractElement, ty, &[whole, index]);
        }
        let indices = self.module.ir.add_list([u64::from(index)]);
        self.push(ir::Op::ExtractValue { indices }, ty, &[whole])
    }

    pub(super) fn member_type(&self, whole: TypeId, index: u64) -> Result<TypeId> {
        let ir = &self.module.ir;
        let ty = ir.member_type(whole, index).filter(|_| Some(index) < ir.member_count(whole));
        ty.ok_or_else(|| {
            Error::invalid(format!("{} has no member {index}", self.module.name(whole)))
        })
    }

    /// The operator for this type of operand, with the flags that it gets.
    fn form_for<T>(&self, ty: TypeId, on: impl Fn(bool) -> Option<T>) -> Result<(T, MathFlags)> {
        let scalar = self.module.ir.scalar_type(ty);
        let is_float = self.module.ir[scalar].is_floating_point();
        let form = self.module.bits(scalar).filter(|&bits| bits != 8).and(on(is_float));
        let form = form
            .ok_or_else(|| Error::invalid(format!("it does not take {}", self.module.name(ty))))?;
        Ok((form, if is_float && !self.is_precise { MathFlags::FAST } else { MathFlags::NONE }))
    }
}

fn cast_between(module: &ModuleBuilder, how: Cast, from: TypeId, to: TypeId) -> Option<CastOp> {
    use ir::Type::Pointer;
    let ir = &module.ir;
    if let (Pointer { address_space: a, .. }, Pointer { address_space: b, .. }) = (ir[from], ir[to])
    {
        return (how == Cast::Bits && a == b).then_some(CastOp::Bitcast);
    }
    let [source, target] = [from, to].map(|ty| ir.scalar_type(ty));
    let width = module.bits(target)?.cmp(&module.bits(source)?);
    let by_sign = |signed, unsigned| if how == Cast::Signed { signed } else { unsigned };
    let op = match (ir[source].is_floating_point(), ir[target].is_floating_point(), width) {
        _ if ir.member_count(from) != ir.member_count(to) => return None,
        (.., Equal) if how == Cast::Bits => CastOp::Bitcast,
        _ if how == Cast::Bits => return None,
        (true, true, Less) => CastOp::FpTrunc,
        (true, true, Equal | Greater) => CastOp::FpExt,
        (true, false, _) => by_sign(CastOp::FpToSi, CastOp::FpToUi),
        (false, true, _) => by_sign(CastOp::SiToFp, CastOp::UiToFp),
        (false, false, Less) => CastOp::Trunc,
        (false, false, Equal | Greater) => by_sign(CastOp::SExt, CastOp::ZExt),
    };
    Some(op)
}
