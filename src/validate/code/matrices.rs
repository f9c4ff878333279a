//! The matrix operations of the preview of shader model 6.10.
//!
//! A matrix is an opaque struct. A node of `dx.targetTypes` says what each such type holds.

use super::call::Call;
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{FastMap, MetadataId, Module, TypeId};
use crate::validate::Rule;

// What a matrix is used as. Any other is an accumulator.
const LEFT_FACTOR: u64 = 0;
const ACCUMULATOR: u64 = 2;
// The threads that hold a matrix together.
const THREAD: u64 = 0;
const THREAD_GROUP: u64 = 2;

#[derive(Clone, Copy)]
struct Matrix {
    component_type: u64,
    rows: u64,
    columns: u64,
    role: u64,
    holders: u64,
}

pub(super) struct Matrices(FastMap<TypeId, Matrix>);

pub(super) fn is_matrix(module: &Module, ty: TypeId) -> bool {
    module.struct_name(ty).is_some_and(|name| name.starts_with(b"dx.types.LinAlgMatrix"))
}

impl Matrices {
    pub(super) fn new(module: &Module) -> Self {
        let describe = |node: &Option<MetadataId>| {
            let &[sample, component_type, rows, columns, role, holders] =
                module.metadata_tuple((*node)?)?
            else {
                return None;
            };
            let number = |field: Option<MetadataId>| module.metadata_integer(field?);
            let matrix = Matrix {
                component_type: number(component_type)?,
                rows: number(rows)?,
                columns: number(columns)?,
                role: number(role)?,
                holders: number(holders)?,
            };
            Some((module.type_of(module.metadata_value(sample?)?)?, matrix))
        };
        // In reverse, so that the first node for a type wins.
        let nodes = module.named_metadata("dx.targetTypes").unwrap_or_default().iter().rev();
        Self(nodes.filter_map(describe).collect())
    }

    pub(super) fn handles(op: DxOp) -> bool {
        (DxOp::LinAlgMatrixMultiplyAccumulate..=DxOp::LinAlgVectorAccumulateToDescriptor)
            .contains(&op)
    }

    pub(super) fn check(&self, call: &Call<'_>) {
        let module = call.scope.module;
        call.require_defined_from(0);
        let mut source = None;
        for ty in call.dx.arguments.iter().filter_map(|&argument| module.type_of(argument)) {
            source = source.or(self.described(call, ty));
        }
        let result = self.described(call, module[call.dx.id].ty);
        result.into_iter().for_each(|result| check_result(call, result));
        if call.dx.op == DxOp::LinAlgCopyConvertMatrix {
            let transposes = call.constant(Operand::Transpose) == Some(1);
            source
                .zip(result)
                .into_iter()
                .for_each(|(from, to)| check_copy(call, from, to, transposes));
        }
    }

    /// `None` for other types too.
    fn described(&self, call: &Call<'_>, ty: TypeId) -> Option<Matrix> {
        if !is_matrix(call.scope.module, ty) {
            return None;
        }
        let matrix = self.0.get(&ty).copied();
        if matrix.is_none() {
            let name = call.scope.type_name(ty);
            call.fault(
                Rule::MetaWellFormed,
                format_args!("dx.targetTypes does not describe {name}"),
            );
        }
        matrix
    }
}

fn check_result(call: &Call<'_>, matrix: Matrix) {
    let shared = if matrix.role == LEFT_FACTOR { matrix.columns } else { matrix.rows };
    let (least, most) = if matrix.holders == THREAD_GROUP { (1, 1024) } else { (4, 128) };
    call.fault_if(
        matrix.role != ACCUMULATOR && !(least..=most).contains(&shared),
        Rule::InstrLinAlgIllegalKDim,
        format_args!(
            "the dimension that the factors share is {shared}, not from {least} to {most}"
        ),
    );
    // The plain integers and floats, and then those of eight bits.
    call.fault_if(
        !matches!(matrix.component_type, 2..=10 | 19..=22),
        Rule::InstrLinAlgIllegalComponentType,
        format_args!("a matrix cannot have the component type {}", matrix.component_type),
    );
}

fn check_copy(call: &Call<'_>, from: Matrix, to: Matrix, transposes: bool) {
    let message = "a matrix of thread scope cannot be copied";
    call.fault_if(
        from.holders == THREAD || to.holders == THREAD,
        Rule::InstrLinAlgMatrixScopeNotAllowed,
        message,
    );
    let message = "the copy has another scope than its source";
    call.fault_if(from.holders != to.holders, Rule::InstrLinAlgMatrixScopeMismatch, message);
    let (rows, columns) =
        if transposes { (from.columns, from.rows) } else { (from.rows, from.columns) };
    call.fault_if(
        (rows, columns) != (to.rows, to.columns),
        Rule::InstrLinAlgMatrixDimMismatch,
        format_args!(
            "the copy is {}x{}, and its source gives {rows}x{columns}",
            to.rows, to.columns
        ),
    );
}
