//! The typed tree: a checked program, in which every name is resolved and every conversion is a node.

mod code;
mod declarations;

pub(crate) use code::*;
pub(crate) use declarations::*;

use std::sync::OnceLock;

use super::constant::Number;
use super::types::{AnonymousNames, Numeric, Shape, Type, TypeId, Types};
use crate::Span;
use crate::support::arena::{Arena, Id, List};
use crate::support::shared_arena::SharedArena;
use crate::support::symbol::{Interner, Symbol};

pub(crate) type ExprId = Id<Expr>;
pub(crate) type StatementId = Id<Statement>;
pub(crate) type VariableId = Id<Variable>;
pub(crate) type FunctionId = Id<Function>;
pub(crate) type BlockId = Id<BufferBlock>;

#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) names: Interner,
    pub(crate) types: Types,
    pub(crate) exprs: SharedArena<Expr>,
    pub(crate) expr_lists: Arena<ExprId>,
    pub(crate) statements: SharedArena<Statement>,
    pub(crate) statement_lists: Arena<StatementId>,
    /// Globals, parameters and locals, in the order of their declarations.
    pub(crate) variables: SharedArena<Variable>,
    pub(crate) functions: SharedArena<Function>,
    pub(crate) blocks: Arena<BufferBlock>,
    pub(crate) intrinsic_calls: SharedArena<IntrinsicCall>,
    /// The variables that outlive a call, in the order of their declarations.
    pub(crate) globals: Vec<VariableId>,
    anonymous_names: OnceLock<AnonymousNames>,
}

/// How much a [`Program`] held at some moment.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    exprs: usize,
    expr_lists: usize,
    statements: usize,
    statement_lists: usize,
    intrinsic_calls: usize,
    variables: usize,
}

impl Mark {
    pub(super) fn nodes(self) -> usize {
        self.exprs + self.statements
    }
}

impl Program {
    pub(crate) fn new(names: Interner, types: Types) -> Self {
        Self {
            names,
            types,
            exprs: SharedArena::default(),
            expr_lists: Arena::default(),
            statements: SharedArena::default(),
            statement_lists: Arena::default(),
            variables: SharedArena::default(),
            functions: SharedArena::default(),
            blocks: Arena::default(),
            intrinsic_calls: SharedArena::default(),
            globals: Vec::new(),
            anonymous_names: OnceLock::new(),
        }
    }

    /// Only a program that is checked to its end may be asked.
    pub(crate) fn anonymous_names(&self) -> &AnonymousNames {
        self.anonymous_names.get_or_init(|| {
            let variables = self.globals.iter().map(|&id| &self[id]);
            let outside_functions = variables.filter(|it| it.storage != Storage::StaticLocal);
            AnonymousNames::new(&self.types, outside_functions.map(|it| it.ty))
        })
    }

    /// Lets copies share what it holds now.
    pub(super) fn freeze(&mut self) {
        self.exprs.freeze();
        self.statements.freeze();
        self.variables.freeze();
        self.functions.freeze();
        self.intrinsic_calls.freeze();
        self.types.records.freeze();
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            exprs: self.exprs.len(),
            expr_lists: self.expr_lists.len(),
            statements: self.statements.len(),
            statement_lists: self.statement_lists.len(),
            intrinsic_calls: self.intrinsic_calls.len(),
            variables: self.variables.len(),
        }
    }

    pub(super) fn variables_since(&self, mark: Mark) -> impl Iterator<Item = VariableId> + use<> {
        (mark.variables..self.variables.len()).map(Id::new)
    }

    /// Frees a body that nothing else refers to, and returns what stands for it.
    pub(super) fn drop_code_since(&mut self, mark: Mark, span: Span) -> StatementId {
        self.variables_since(mark).for_each(|id| self.variables[id].initializer = None);
        self.exprs.truncate(mark.exprs);
        self.expr_lists.truncate(mark.expr_lists);
        self.statements.truncate(mark.statements);
        self.statement_lists.truncate(mark.statement_lists);
        self.intrinsic_calls.truncate(mark.intrinsic_calls);
        self.statements.push(Statement { kind: StatementKind::Dropped, span })
    }

    /// Each caller knows its kind, which leaves little of this.
    #[inline(always)]
    pub(crate) fn add_expr(
        &mut self,
        kind: ExprKind,
        ty: TypeId,
        category: Category,
        span: Span,
    ) -> ExprId {
        let effects = self.effects_of(kind);
        self.exprs.push(Expr { kind, ty, category, effects, span })
    }

    /// The expression that a place is part of: a variable, `this`, or something else.
    pub(crate) fn root(&self, mut place: ExprId) -> ExprId {
        use ExprKind::*;
        loop {
            place = match self[place].kind {
                Member { base, .. }
                | BitField { slot: base, .. }
                | Swizzle { base, .. }
                | Index { base, .. }
                | Assign { target: base, .. }
                | Update { target: base, .. }
                | Comma(_, base) => base,
                Convert(base) if self[place].category == Category::Place => base,
                _ => return place,
            };
        }
    }

    /// The variable that a place is part of.
    pub(crate) fn root_variable(&self, place: ExprId) -> Option<VariableId> {
        match self[self.root(place)].kind {
            ExprKind::Variable(id) => Some(id),
            _ => None,
        }
    }

    /// The message for an index that is a constant out of bounds.
    pub(crate) fn bounds_error(&self, base: ExprId, index: ExprId) -> Option<String> {
        let ExprKind::Constant(Number::Integer(position)) = self[index].kind else { return None };
        self.bounds_error_at(base, position)
    }

    pub(crate) fn bounds_error_at(&self, base: ExprId, position: i64) -> Option<String> {
        let ty = self[base].ty;
        let length = match self.types[ty] {
            Type::Array { length: length @ 1.., .. }
            | Type::Numeric(Numeric {
                shape: Shape::Vector(length) | Shape::Matrix { rows: length, .. },
                ..
            }) => length,
            Type::Object(object) if object.kind.is_patch() => object.numbers[0],
            _ => return None,
        };
        (!(0..length.into()).contains(&position)).then(|| {
            format!("index {position} is out of the bounds of '{}'", self.types.display(ty))
        })
    }

    /// Whether code mentions a variable only to assign scalars, vectors and matrices in it.
    pub(crate) fn is_only_assigned(&self, variable: VariableId) -> bool {
        let is_mention =
            |expr: &Expr| matches!(expr.kind, ExprKind::Variable(id) if id == variable);
        let is_assignment = |expr: &Expr| match expr.kind {
            ExprKind::Assign { target, .. } => {
                self.types.numeric(expr.ty).is_some() && is_mention(&self[self.root(target)])
            }
            _ => false,
        };
        let all = || self.exprs.iter().map(|(_, expr)| expr);
        all().filter(|it| is_mention(it)).count() == all().filter(|it| is_assignment(it)).count()
    }

    #[inline(always)]
    fn effects_of(&self, kind: ExprKind) -> Effects {
        use ExprKind::*;
        let most = |own, parts: &[ExprId]| self.most_effects(own, parts);
        let call = |has_outputs: bool, receiver: Option<ExprId>, arguments: List<ExprId>| {
            let own = if has_outputs { Effects::Assigns } else { Effects::Calls };
            most(most(own, receiver.as_slice()), &self[arguments])
        };
        match kind {
            Error | Constant(_) | String(_) => Effects::Constant,
            Variable(id) => match (&self[id], self[id].initializer) {
                (variable, Some(value)) if variable.is_constant() => {
                    self[value].effects.min(Effects::Reads)
                }
                _ => Effects::Reads,
            },
            This | Heap => Effects::Reads,
            Member { base, .. }
            | BitField { slot: base, .. }
            | Swizzle { base, .. }
            | Contents(base)
            | Unary(_, base)
            | Convert(base) => self[base].effects,
            Index { base: left, index: right }
            | Binary(_, left, right)
            | ShortCircuit { left, right, .. }
            | Comma(left, right) => most(Effects::Constant, &[left, right]),
            Texel { view, coordinates, level } => {
                most(most(Effects::Reads, level.as_slice()), &[view, coordinates])
            }
            Select { condition, if_true, if_false }
            | Conditional { condition, if_true, if_false } => {
                most(Effects::Constant, &[condition, if_true, if_false])
            }
            Assign { .. } | Update { .. } => Effects::Assigns,
            Construct(parts) => most(Effects::Constant, &self[parts]),
            Call { function, this, arguments } => {
                let mut parameters = self[function].parameters.iter();
                let has_outputs = parameters.any(|&it| self[it].passing() != Passing::In);
                call(has_outputs || this.is_some(), this, arguments)
            }
            Foreign { effects, arguments, .. } => most(effects, &self[arguments]),
            Intrinsic(id) => {
                let has_outputs = self[id].parameters.iter().any(|it| it.passing != Passing::In);
                if self[id].id.is_pure() && !has_outputs {
                    return most(Effects::Constant, &self[self[id].arguments]);
                }
                call(has_outputs, self[id].receiver, self[id].arguments)
            }
        }
    }

    fn most_effects(&self, own: Effects, parts: &[ExprId]) -> Effects {
        parts.iter().map(|&part| self[part].effects).fold(own, Effects::max)
    }

    /// The name that reflection has for a uniform. It lacks the namespaces around a block.
    pub(crate) fn uniform_name(&self, variable: &Variable) -> String {
        let text = |qualifier: Option<Symbol>| qualifier.map_or("", |it| self.names.text(it));
        let outer = match variable.storage {
            Storage::Uniform(Some(block)) => text(self[block].qualifier),
            _ => "",
        };
        let inner = text(variable.qualifier).strip_prefix(outer).unwrap_or_default();
        [inner, self.names.text(variable.name)].concat()
    }

    /// A name with the namespaces and structs around it.
    pub(crate) fn qualified(&self, qualifier: Option<Symbol>, name: Symbol) -> String {
        [qualifier.map_or("", |it| self.names.text(it)), self.names.text(name)].concat()
    }
}

indexed_by! {
    Program:
    ExprId => exprs: Expr,
    List<ExprId> => expr_lists: [ExprId],
    StatementId => statements: Statement,
    List<StatementId> => statement_lists: [StatementId],
    VariableId => variables: Variable,
    FunctionId => functions: Function,
    BlockId => blocks: BufferBlock,
    Id<IntrinsicCall> => intrinsic_calls: IntrinsicCall,
}
