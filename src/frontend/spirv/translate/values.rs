//! Instructions that compute a value from values.

use spirv::{Decoration, FPRoundingMode, GlslStd450Op as Std, GroupOperation, Op};

use super::{Operand, Translator};
use crate::Result;
use crate::builder::high::Expr;
use crate::frontend::spirv::instruction::{Id, Instruction, not_a};
use crate::frontend::spirv::module::InstructionSet;
use crate::frontend::vulkan::operations::standard;
use crate::frontend::vulkan::pointers::part;
use crate::frontend::vulkan::stage_io::Interpolant;
use crate::frontend::vulkan::subgroups::wave_op;
use crate::frontend::vulkan::{halves, uint, unsupported};
use crate::info::{DataType, ScalarType};

impl Translator<'_, '_> {
    pub(super) fn value_instruction(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let op = instruction.op;
        match (op, instruction.words) {
            (Op::CopyObject | Op::CopyLogical | Op::ExpectKHR, &[_, id, source, ..]) => {
                return match self.operand(source)? {
                    Operand::Value(value) => self.define(instruction, value),
                    Operand::Pointer(pointer) => {
                        self.define_pointer(id, pointer);
                        Ok(())
                    }
                };
            }
            (Op::AssumeTrueKHR, _) => return Ok(()),
            (_, &[ty, _, ..]) if self.cx.declarations.declares_type(ty) => {}
            _ => return Err(unsupported(format_args!("the instruction Op{op:?}"))),
        }
        let is_exact = [Decoration::NoContraction, Decoration::FPFastMathMode]
            .into_iter()
            .any(|which| self.cx.module.has(instruction.words[1], which));
        if is_exact {
            self.f.set_precise(true);
        }
        let value = self.evaluate(instruction)?;
        if is_exact {
            self.f.set_precise(self.invocation.is_precise());
        }
        self.define(instruction, value)
    }

    fn evaluate(&mut self, instruction: Instruction<'_>) -> Result<Expr> {
        let (f, invocation, declarations) = (self.f, self.invocation, self.cx.declarations);
        let (ty, operands) = (instruction.word(0)?, instruction.rest(2));
        Ok(match (instruction.op, operands) {
            (Op::ExtInst, &[set, number, ref arguments @ ..]) => {
                self.extended(ty, set, number, arguments)?
            }
            (Op::Undef, _) => f.zero(declarations.data(ty)?),
            (Op::CompositeConstruct, parts) => {
                f.construct(declarations.data(ty)?, self.values(parts)?)
            }
            (Op::CompositeConstructReplicateEXT, &[part]) => {
                let (ty, part) = (declarations.data(ty)?, self.value(part)?);
                let count = crate::support::limits::data::VALUE_SCALARS.check(ty.scalar_count())?;
                f.construct(ty, vec![part; count / f.type_of(part).scalar_count().max(1) as usize])
            }
            (Op::CompositeExtract, &[whole, ref indices @ ..]) => {
                indices.iter().fold(self.value(whole)?, |whole, &index| f.index(whole, uint(index)))
            }
            (Op::CompositeInsert, &[part, whole, ref indices @ ..]) => {
                let indices = Vec::from_iter(indices.iter().map(|&index| uint(index)));
                let (part, whole) = (self.value(part)?, self.value(whole)?);
                self.inserted(whole, part, &indices)
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                let vector = self.value(vector)?;
                f.index(vector, part(f, &f.type_of(vector), self.value(index)?)?.1)
            }
            (Op::VectorInsertDynamic, &[vector, component, index]) => {
                let (vector, component) = (self.value(vector)?, self.value(component)?);
                let index = part(f, &f.type_of(vector), self.value(index)?)?.1;
                self.inserted(vector, component, &[index])
            }
            (Op::VectorShuffle, &[first, second, ref positions @ ..]) => {
                let (first, second) = (self.value(first)?, self.value(second)?);
                let length = f.type_of(first).scalar_count();
                f.vector(Vec::from_iter(positions.iter().map(|&at| match at {
                    // The component is undefined.
                    u32::MAX => f.index(first, uint(0)),
                    _ if at < length => f.index(first, uint(at)),
                    _ => f.index(second, uint(at - length)),
                })))
            }
            (Op::FConvert, &[value]) => {
                let (value, to) = (self.value(value)?, declarations.scalar(ty)?);
                match self.rounding(instruction.word(1)?, to)? {
                    Some(mode) => halves::convert(f, value, to, mode)?,
                    None => f.convert(value, to),
                }
            }
            (Op::IsHelperInvocationEXT, _) => invocation.is_helper(),
            (op @ (Op::SDot | Op::UDot | Op::SUDot), &[left, right, ..]) => invocation.integer_dot(
                op,
                declarations.scalar(ty)?,
                [self.value(left)?, self.value(right)?],
            ),
            (op @ (Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR), arguments) => {
                invocation.subgroup(op, None, &self.values(arguments)?)?
            }
            (op, arguments) if successor(op) != op => {
                invocation.subgroup(successor(op), None, &self.values(arguments)?)?
            }
            (op, [_scope, _extent, arguments @ ..])
                if wave_op(op).is_some() || op == Op::GroupNonUniformBallotBitCount =>
            {
                invocation.subgroup(
                    op,
                    Some(instruction.named(3, GroupOperation::from_u32)?),
                    &self.values(arguments)?,
                )?
            }
            (op, [_scope, arguments @ ..]) if is_of_subgroup(op) => {
                invocation.subgroup(op, None, &self.values(arguments)?)?
            }
            // An unknown instruction may have a type or operands that are no data.
            (op, _) if op > Op::Unreachable && op != Op::ImageSparseTexelsResident => {
                return Err(unsupported(format_args!("the instruction Op{op:?}")));
            }
            (op, arguments) => {
                let (result, arguments) = (declarations.data(ty)?, self.values(arguments)?);
                let value = invocation.operation(
                    op,
                    result.scalar().unwrap_or(ScalarType::U32),
                    &arguments,
                )?;
                match result {
                    DataType::Struct(_) if op != Op::Select => {
                        self.pair(ty, [0, 1].map(|at| f.index(value, uint(at))))?
                    }
                    _ => value,
                }
            }
        })
    }

    /// How the conversion that gives `result` must round, if the module says.
    fn rounding(&self, result: Id, to: ScalarType) -> Result<Option<FPRoundingMode>> {
        let Some(stated) = self.cx.module.decoration(result, None, Decoration::FPRoundingMode)
        else {
            let is_nearest = to == ScalarType::F16 && self.invocation.rounds_halves_to_nearest();
            return Ok(is_nearest.then_some(FPRoundingMode::RTE));
        };
        FPRoundingMode::from_u32(stated).map(Some).ok_or_else(|| not_a("a rounding mode", stated))
    }

    fn inserted(&self, whole: Expr, part: Expr, indices: &[Expr]) -> Expr {
        let (f, copy) = (self.f, self.f.variable_with(whole));
        f.store(indices.iter().fold(copy, |place, &index| f.element(place, index)), part);
        f.load(copy)
    }

    fn extended(&mut self, ty: Id, set: Id, number: u32, operands: &[Id]) -> Result<Expr> {
        let (f, invocation) = (self.f, self.invocation);
        let function = match self.cx.module.sets.get(&set) {
            Some(InstructionSet::Standard) => {
                Std::from_u32(number).ok_or_else(|| not_a("a function of GLSL.std.450", number))?
            }
            Some(InstructionSet::Printf) => return Err(unsupported("debugPrintf")),
            Some(InstructionSet::Other(name)) => {
                return Err(unsupported(format_args!("an instruction of {name:?}")));
            }
            _ => return Err(not_a("a set of instructions", set)),
        };
        let halves = |both| [0, 1].map(|at| f.index(both, uint(at)));
        Ok(match (function, operands) {
            (Std::InterpolateAtCentroid, &[input]) => {
                invocation.interpolate(&self.pointer(input)?, Interpolant::Centroid)?
            }
            (Std::InterpolateAtSample, &[input, sample]) => invocation
                .interpolate(&self.pointer(input)?, Interpolant::Sample(self.value(sample)?))?,
            (Std::InterpolateAtOffset, &[input, offset]) => invocation
                .interpolate(&self.pointer(input)?, Interpolant::Offset(self.value(offset)?))?,
            (Std::Modf | Std::Frexp, &[value, output]) => {
                let both = if function == Std::Modf { Std::ModfStruct } else { Std::FrexpStruct };
                let [first, second] = halves(standard(f, both, &[self.value(value)?])?);
                invocation.store(&self.pointer(output)?, second)?;
                first
            }
            (Std::ModfStruct | Std::FrexpStruct, _) => {
                let both = standard(f, function, &self.values(operands)?)?;
                self.pair(ty, halves(both))?
            }
            _ => standard(f, function, &self.values(operands)?)?,
        })
    }
}

/// The instruction of SPIR-V 1.3 that replaced one of an extension. The older has no scope.
fn successor(op: Op) -> Op {
    match op {
        Op::SubgroupAllKHR => Op::GroupNonUniformAll,
        Op::SubgroupAnyKHR => Op::GroupNonUniformAny,
        Op::SubgroupAllEqualKHR => Op::GroupNonUniformAllEqual,
        Op::SubgroupBallotKHR => Op::GroupNonUniformBallot,
        Op::SubgroupFirstInvocationKHR => Op::GroupNonUniformBroadcastFirst,
        Op::SubgroupReadInvocationKHR => Op::GroupNonUniformBroadcast,
        _ => op,
    }
}

fn is_of_subgroup(op: Op) -> bool {
    (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op)
        || op == Op::GroupNonUniformRotateKHR
}
