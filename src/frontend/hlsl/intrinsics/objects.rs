//! The objects that are no resources, and the variables that hold them.

use std::cell::Cell;
use std::rc::Rc;

use crate::builder::Op;
use crate::builder::high::{Expr, NodeOutput, OperandVariable, Records};
use crate::frontend::hlsl::lower::Lowerer;
use crate::frontend::hlsl::types::{ObjectKind, TypeId};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ObjectValue {
    /// A geometry shader's stream, by its number.
    Stream(u32),
    /// The `uint` that names a query.
    RayQuery(Expr),
    HitObject(Expr),
    /// A node's input, or records that it will send.
    Records(Records),
    NodeOutput(NodeOutput),
    /// An array of nodes, by its position among the outputs.
    NodeOutputs(u32),
}

impl ObjectValue {
    /// What an operation takes it as.
    pub(super) fn operand(self) -> Expr {
        match self {
            Self::Stream(number) | Self::NodeOutputs(number) => number.into(),
            Self::RayQuery(operand) | Self::HitObject(operand) => operand,
            Self::Records(records) => records.into(),
            Self::NodeOutput(output) => output.into(),
        }
    }

    /// Whether which object it is has to be known when compiling.
    fn is_static(self) -> bool {
        matches!(self, Self::Stream(_) | Self::NodeOutputs(_))
    }

    /// Another object of the same type.
    fn with_operand(self, operand: Expr) -> Self {
        match self {
            Self::Stream(_) | Self::NodeOutputs(_) => self,
            Self::RayQuery(_) => Self::RayQuery(operand),
            Self::HitObject(_) => Self::HitObject(operand),
            Self::Records(records) => Self::Records(records.with_operand(operand)),
            Self::NodeOutput(output) => Self::NodeOutput(output.with_operand(operand)),
        }
    }
}

/// It gets its storage from the first object that it is given.
#[derive(Clone)]
pub(crate) struct ObjectVariable(Rc<Cell<Option<Contents>>>);

#[derive(Clone, Copy)]
enum Contents {
    Static(ObjectValue),
    Dynamic { first: ObjectValue, variable: OperandVariable },
}

impl ObjectVariable {
    pub(crate) fn new(_lowerer: &mut Lowerer<'_, '_>, _ty: TypeId) -> Result<Self> {
        Ok(Self(Rc::default()))
    }

    /// Does what a declaration without an initializer does.
    pub(crate) fn default_construct(
        &self,
        lowerer: &mut Lowerer<'_, '_>,
        ty: TypeId,
    ) -> Result<()> {
        let (f, Some(object)) = (lowerer.f, lowerer.program.types.object(ty)) else {
            return Ok(());
        };
        let value = match (object.kind, object.numbers) {
            (ObjectKind::RayQuery, [flags, 0]) => {
                ObjectValue::RayQuery(f.op(Op::AllocateRayQuery, [flags]))
            }
            (ObjectKind::RayQuery, flags) => {
                ObjectValue::RayQuery(f.op(Op::AllocateRayQuery2, flags))
            }
            (ObjectKind::HitObject, _) => ObjectValue::HitObject(f.op(Op::HitObject_MakeNop, ())),
            _ => return Ok(()),
        };
        self.set(lowerer, value)
    }

    pub(crate) fn get(&self, lowerer: &mut Lowerer<'_, '_>) -> Result<ObjectValue> {
        match self.0.get() {
            Some(Contents::Static(value)) => Ok(value),
            Some(Contents::Dynamic { first, variable }) => {
                Ok(first.with_operand(lowerer.f.get_operand(variable)))
            }
            None => Err(Error::invalid("this object is used before it is assigned")),
        }
    }

    pub(crate) fn set(&self, lowerer: &mut Lowerer<'_, '_>, value: ObjectValue) -> Result<()> {
        match self.0.get() {
            Some(Contents::Static(first)) if first != value => return Err(chosen_too_late()),
            Some(Contents::Static(_)) => {}
            Some(Contents::Dynamic { variable, .. }) => {
                lowerer.f.set_operand(variable, value.operand());
            }
            None if value.is_static() => self.0.set(Some(Contents::Static(value))),
            None => {
                let variable = lowerer.f.operand_variable(value.operand());
                self.0.set(Some(Contents::Dynamic { first: value, variable }));
            }
        }
        Ok(())
    }
}

pub(crate) fn select_object(
    lowerer: &mut Lowerer<'_, '_>,
    condition: Expr,
    if_true: ObjectValue,
    if_false: ObjectValue,
) -> Result<ObjectValue> {
    let f = lowerer.f;
    match f.integer_value(condition) {
        Some(0) => Ok(if_false),
        Some(_) => Ok(if_true),
        None if if_true == if_false => Ok(if_true),
        None if if_true.is_static() => Err(chosen_too_late()),
        None => Ok(if_true.with_operand(f.select_operand(
            condition,
            if_true.operand(),
            if_false.operand(),
        ))),
    }
}

fn chosen_too_late() -> Error {
    Error::invalid("a stream or an array of node outputs cannot be chosen at run time")
        .with_help("use each one in its own branch")
}
