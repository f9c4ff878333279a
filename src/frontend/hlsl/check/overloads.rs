//! Chooses among a name's functions as DXC does: by the sum of the costs of all conversions, and
//! not argument by argument.

use smallvec::SmallVec;

use super::conversions::{Conversion, Mode};

use super::functions::{Callee, Overload};
use super::templates::Argument;
use super::{Checker, error};
use crate::frontend::hlsl::syntax::Segment;
use crate::frontend::hlsl::tree::{Category, ExprId, FunctionId, Passing};
use crate::frontend::hlsl::types::{Scalar, Type, TypeId};

/// The candidates that a message lists.
const LISTED: usize = 8;

/// What a conversion has to do, from the worst down. Any amount of one is less than the one before.
#[derive(Clone, Copy)]
enum Step {
    /// It is an error, unless another overload takes the value as an input.
    ValueAsOutput,
    Truncation,
    SourceCast,
    TargetCast,
    SourceSignChange,
    TargetSignChange,
    Promotion,
    Splat,
    /// It breaks the ties that are left, in favour of the very type.
    Inexact,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost([usize; Step::Inexact as usize + 1]);

impl Cost {
    fn add(&mut self, step: Step, count: usize) {
        self.0[step as usize] += count;
    }
}

/// How a candidate ranks. The least wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost: Cost,
    /// A plain function has none, and so beats a template.
    generality: Option<usize>,
    differs_in_const: bool,
}

/// How two types of components differ.
enum Difference {
    None,
    Widening,
    Sign,
    Kind,
}

fn difference(wide: Scalar, narrow: Scalar) -> Difference {
    let is_sized = |it: Scalar| it.declared_bits() > 0 && !it.is_min_precision();
    let is_wider = wide.declared_bits() > narrow.declared_bits() && narrow.declared_bits() > 0;
    match (wide.is_float(), narrow.is_float()) {
        _ if wide == narrow => Difference::None,
        (first, second) if first != second => Difference::Kind,
        _ if wide.is_literal() && is_sized(narrow) || narrow.is_literal() && is_sized(wide) => {
            Difference::None
        }
        (true, _)
            if is_wider
                || (wide, narrow) == (Scalar::F32, Scalar::Half)
                || (wide, narrow) == (Scalar::F16, Scalar::MinF16) =>
        {
            Difference::Widening
        }
        (false, _)
            if is_wider && (is_sized(narrow) || wide.is_unsigned() == narrow.is_unsigned()) =>
        {
            Difference::Widening
        }
        (false, _) if is_sized(wide) && is_sized(narrow) && wide.bits() == narrow.bits() => {
            Difference::Sign
        }
        _ => Difference::Kind,
    }
}

/// Both types are compared with the one that an operator would bring them to.
fn add_components(cost: &mut Cost, source: Scalar, target: Scalar) {
    let common = target.common(source);
    match difference(target, common) {
        Difference::None | Difference::Widening => {}
        Difference::Sign => cost.add(Step::TargetSignChange, 1),
        Difference::Kind => cost.add(Step::TargetCast, 1),
    }
    match difference(common, source) {
        Difference::None => {}
        Difference::Widening => cost.add(Step::Promotion, 1),
        Difference::Sign => cost.add(Step::SourceSignChange, 1),
        Difference::Kind => cost.add(Step::SourceCast, 1),
    }
}

impl Checker<'_> {
    /// The best function for a call. It reports that there is none, or that there are several.
    pub(super) fn choose_overload(
        &mut self,
        overloads: &[Overload],
        name: &Segment,
        object: Option<ExprId>,
        arguments: &[ExprId],
    ) -> Option<FunctionId> {
        let explicit = self.template_arguments(name)?;
        let is_const = object.is_some_and(|it| self.program[it].category == Category::ConstPlace);
        let mut ranked = SmallVec::<[_; 4]>::new();
        for overload in overloads {
            let Some((id, generality)) =
                self.candidate(overload.callee, name, &explicit, arguments)
            else {
                continue;
            };
            let differs_in_const = self.program[id].is_const != is_const;
            ranked.extend(
                self.cost(id, arguments)
                    .map(|cost| (Rank { cost, generality, differs_in_const }, id)),
            );
        }
        let best = ranked.iter().map(|found| found.0).min();
        ranked.retain(|found| Some(found.0) == best);
        match ranked[..] {
            [(_, first), ..] if ranked.iter().all(|found| found.1 == first) => return Some(first),
            [] => self.report_overloads(
                "no function matches",
                name,
                arguments,
                overloads.iter().map(|it| it.callee).collect(),
            ),
            _ => self.report_overloads(
                "several functions match",
                name,
                arguments,
                ranked.iter().map(|it| Callee::Function(it.1)).collect(),
            ),
        }
        None
    }

    fn candidate(
        &mut self,
        callee: Callee,
        name: &Segment,
        explicit: &[Argument],
        arguments: &[ExprId],
    ) -> Option<(FunctionId, Option<usize>)> {
        match callee {
            Callee::Function(id) => name.arguments.is_none().then_some((id, None)),
            Callee::Template(id) => {
                let types = Vec::from_iter(arguments.iter().map(|&it| self.type_of(it)));
                let (instance, generality) = self.deduce_function(id, explicit, &types)?;
                Some((instance, Some(generality)))
            }
        }
    }

    /// `None` if the function cannot take the arguments.
    fn cost(&self, id: FunctionId, arguments: &[ExprId]) -> Option<Cost> {
        let (given, rest) = self.program[id].parameters.split_at_checked(arguments.len())?;
        rest.iter().all(|&it| self.has_default(it)).then_some(())?;
        let mut cost = Cost::default();
        for (&parameter, &argument) in given.iter().zip(arguments) {
            let (passing, declared, actual) = (
                self.program[parameter].passing(),
                self.program[parameter].ty,
                self.type_of(argument),
            );
            if self.is_error(declared) {
                continue;
            }
            let conversion = self.conversion(actual, declared, Mode::Implicit);
            if passing != Passing::Out || conversion.is_none() {
                self.add_conversion(&mut cost, actual, declared)?;
            }
            // An output that is a base is just that part of the argument.
            match (passing, conversion) {
                (Passing::In, _) | (_, Some(Conversion::Identity | Conversion::Base(_))) => {}
                (Passing::Reference, _) => return None,
                (_, Some(Conversion::Numeric(from, to)))
                    if to.shape.count() < from.shape.count() =>
                {
                    return None;
                }
                _ => self.add_conversion(&mut cost, declared, actual)?,
            }
            let can_be_passed = match passing {
                Passing::In => true,
                Passing::Reference => self.is_group_shared(argument),
                _ => self.program[argument].category == Category::Place,
            };
            cost.add(Step::ValueAsOutput, (!can_be_passed).into());
        }
        Some(cost)
    }

    fn add_conversion(&self, cost: &mut Cost, from: TypeId, to: TypeId) -> Option<()> {
        match self.conversion(from, to, Mode::Implicit)? {
            Conversion::Identity => return Some(()),
            Conversion::Numeric(source, target) => {
                // An enumerator is as far from each number as from any other, and further from `bool`.
                if matches!(self.program.types[from], Type::Enum(_)) {
                    cost.add(Step::SourceCast, 1);
                    cost.add(Step::TargetCast, (target.scalar == Scalar::Bool).into());
                } else {
                    add_components(cost, source.declared_scalar(), target.declared_scalar());
                }
                cost.add(Step::Splat, (source.shape.count() < target.shape.count()).into());
                cost.add(Step::Truncation, (source.shape.count() > target.shape.count()).into());
            }
            Conversion::Base(steps) => cost.add(Step::Promotion, steps),
            Conversion::Contents | Conversion::Other => cost.add(Step::SourceCast, 1),
        }
        cost.add(Step::Inexact, 1);
        Some(())
    }

    pub(super) fn spelled_call(
        &self,
        name: &Segment,
        types: impl Iterator<Item = TypeId>,
    ) -> String {
        format!(
            "{}({})",
            self.text(name.name),
            Vec::from_iter(types.map(|ty| self.spelled(ty))).join(", ")
        )
    }

    #[cold]
    fn report_overloads(
        &mut self,
        problem: &str,
        name: &Segment,
        arguments: &[ExprId],
        callees: Vec<Callee>,
    ) {
        let call = self.spelled_call(name, arguments.iter().map(|&it| self.type_of(it)));
        let mut diagnostic = error(name.span, format!("{problem} the call '{call}'"));
        for callee in callees.into_iter().take(LISTED) {
            diagnostic = match callee {
                Callee::Function(id) => {
                    let types = self.program[id].parameters.iter().map(|&it| self.program[it].ty);
                    diagnostic.with_label(
                        self.program[id].span,
                        format!("candidate: {}", self.spelled_call(name, types)),
                    )
                }
                Callee::Template(id) => diagnostic
                    .with_label(self.template_of(id).primary.written.span, "candidate template"),
            };
        }
        self.report(diagnostic);
    }
}
