//! Reads a tree as a sum of products, and writes it with fewer instructions.

use smallvec::{SmallVec, smallvec};

use super::{MOST_NODES, arithmetic, each_tree, emit, inner_node};
use crate::ir::{BinaryOp, FunctionId, InstructionId, Module, Value};
use crate::passes::optimize::constant_fold::{float_constant, normal_float};

/// A constant times some values, which are sorted.
struct Term {
    coefficient: f64,
    factors: SmallVec<[Value; 4]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Operand {
    Value(Value),
    Constant(f64),
    /// The result of an earlier step.
    Step(usize),
}

/// A product of operands, with its sign.
struct Product {
    is_negative: bool,
    factors: SmallVec<[Operand; 4]>,
}

/// Returns whether any tree was replaced.
pub(super) fn shorten_sums(module: &mut Module, function: FunctionId) -> bool {
    let (mut is_changed, mut terms, mut plan) = (false, Vec::new(), Plan::default());
    let is_root = |module: &Module, id| arithmetic(module, id).is_some();
    each_tree(module, function, is_root, |module, root, nodes| {
        terms.clear();
        Reader { module, root, nodes, terms: &mut terms }.sum(Value::Instruction(root), 1.0);
        if nodes.len() > 1 {
            plan.steps.clear();
            let result = plan.whole(&terms);
            is_changed |=
                plan.steps.len() < nodes.len() && plan.replace(module, root, result).is_some();
        }
    });
    is_changed
}

/// Its recursion is no deeper than a tree has nodes.
struct Reader<'a> {
    module: &'a Module,
    root: InstructionId,
    nodes: &'a mut Vec<InstructionId>,
    terms: &'a mut Vec<Term>,
}

impl Reader<'_> {
    fn node(&self, value: Value) -> Option<(InstructionId, (BinaryOp, Value, Value))> {
        let id =
            inner_node(self.module, value, self.root).filter(|_| self.nodes.len() < MOST_NODES)?;
        Some((id, arithmetic(self.module, id)?))
    }

    fn constant(&self, value: Value) -> Option<f64> {
        normal_float(self.module, value).filter(|number| number.is_finite())
    }

    fn sum(&mut self, value: Value, scale: f64) {
        match self.node(value) {
            Some((id, (op @ (BinaryOp::Add | BinaryOp::Sub), left, right))) => {
                self.nodes.push(id);
                self.sum(left, scale);
                self.sum(right, if op == BinaryOp::Sub { -scale } else { scale });
            }
            _ => {
                let mut term = Term { coefficient: scale, factors: SmallVec::new() };
                self.product(value, &mut term);
                match term.factors[..] {
                    // A constant times a sum, as in `(x * 0.5 + 0.5) * 2 - 1`.
                    [inner] if self.node(inner).is_some() => self.sum(inner, term.coefficient),
                    _ => self.add(term),
                }
            }
        }
    }

    fn product(&mut self, value: Value, term: &mut Term) {
        match (self.node(value), self.constant(value)) {
            (Some((id, (BinaryOp::Mul, left, right))), _) => {
                self.nodes.push(id);
                self.product(left, term);
                self.product(right, term);
            }
            (Some((id, (BinaryOp::Sub, zero, inner))), _) if self.constant(zero) == Some(0.0) => {
                self.nodes.push(id);
                term.coefficient = -term.coefficient;
                self.product(inner, term);
            }
            (_, Some(constant)) => term.coefficient *= constant,
            _ => term.factors.push(value),
        }
    }

    fn add(&mut self, mut term: Term) {
        term.factors.sort_unstable();
        match self.terms.iter_mut().find(|other| other.factors == term.factors) {
            Some(like) => like.coefficient += term.coefficient,
            None => self.terms.push(term),
        }
    }
}

/// The instructions that would compute a sum.
#[derive(Default)]
struct Plan {
    steps: Vec<(BinaryOp, [Operand; 2])>,
}

impl Plan {
    fn step(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.steps.push((op, [left, right]));
        Operand::Step(self.steps.len() - 1)
    }

    fn whole(&mut self, terms: &[Term]) -> Operand {
        let products = terms.iter().filter(|term| term.coefficient != 0.0).map(|term| {
            let mut factors = SmallVec::from_iter(term.factors.iter().copied().map(Operand::Value));
            if term.coefficient.abs() != 1.0 || factors.is_empty() {
                factors.push(Operand::Constant(term.coefficient.abs()));
            }
            Product { is_negative: term.coefficient < 0.0, factors }
        });
        match self.sum(products.collect()) {
            (false, result) => result,
            (true, result) => self.step(BinaryOp::Sub, Operand::Constant(-0.0), result),
        }
    }

    /// Returns whether the sum is the negation of the operand.
    fn sum(&mut self, mut products: Vec<Product>) -> (bool, Operand) {
        while let Some(common) = most_common_factor(&products) {
            let has_it = |product: &mut Product| {
                product.factors.len() > 1 && product.factors.contains(&common)
            };
            let mut group = Vec::from_iter(products.extract_if(.., has_it));
            for product in &mut group {
                let position = product.factors.iter().position(|&factor| factor == common);
                position.into_iter().for_each(|position| _ = product.factors.remove(position));
            }
            let (is_negative, rest) = self.sum(group);
            products.push(Product { is_negative, factors: smallvec![rest, common] });
        }
        // The first product must be positive, and a constant can take its sign.
        if products.iter().all(|product| product.is_negative) {
            products.iter_mut().any(Product::move_sign_to_constant);
        }
        let first = products.iter().position(|product| !product.is_negative).unwrap_or(0);
        if products.is_empty() {
            return (false, Operand::Constant(0.0));
        }
        let first = products.remove(first);
        let mut sum = self.product(&first);
        for product in products {
            let op = if product.is_negative == first.is_negative {
                BinaryOp::Add
            } else {
                BinaryOp::Sub
            };
            let term = self.product(&product);
            sum = self.step(op, sum, term);
        }
        (first.is_negative, sum)
    }

    fn product(&mut self, product: &Product) -> Operand {
        let factors = product.factors.iter().copied();
        factors
            .reduce(|left, right| self.step(BinaryOp::Mul, left, right))
            .unwrap_or(Operand::Constant(1.0))
    }

    /// `None` if a constant does not fit the type.
    fn replace(&self, module: &mut Module, root: InstructionId, result: Operand) -> Option<()> {
        let (ty, mut results) = (module[root].ty, Vec::new());
        let value = |module: &mut Module, results: &[Value], operand| match operand {
            Operand::Value(value) => Some(value),
            Operand::Constant(number) => float_constant(module, ty, number),
            Operand::Step(step) => results.get(step).copied(),
        };
        // Constants first, so that nothing is written in vain.
        let constants = self.steps.iter().flat_map(|(_, operands)| operands).chain([&result]);
        for &constant in constants.filter(|operand| matches!(operand, Operand::Constant(_))) {
            value(module, &results, constant)?;
        }
        for &(op, [left, right]) in &self.steps {
            let operands = [value(module, &results, left)?, value(module, &results, right)?];
            results.push(emit(module, root, op, operands));
        }
        let result = value(module, &results, result)?;
        module.replace(root, result);
        Some(())
    }
}

impl Product {
    fn move_sign_to_constant(&mut self) -> bool {
        let Some(Operand::Constant(number)) = self.factors.last_mut() else { return false };
        (*number, self.is_negative) = (-*number, false);
        true
    }
}

/// The factor that most products have besides another, if two do.
fn most_common_factor(products: &[Product]) -> Option<Operand> {
    let products = || products.iter().filter(|product| product.factors.len() > 1);
    let count =
        |factor: &Operand| products().filter(|product| product.factors.contains(factor)).count();
    let factors =
        products().flat_map(|product| &product.factors).map(|factor| (count(factor), *factor));
    factors
        .filter(|&(count, _)| count > 1)
        .max_by_key(|&(count, _)| count)
        .map(|(_, factor)| factor)
}
