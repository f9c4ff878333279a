//! Resolves names, overloads and types, and turns the syntax tree into the typed tree.
//!
//! Declarations are checked in order. The body of a method waits for the end of its struct, and
//! that of a template's instance for the end of the file. Scopes are kept, so such a body is checked
//! where it was written. What has had an error gets the error type, which silences later messages.

mod assignments;
mod attributes;
mod built_ins;
mod calls;
mod conditionals;
mod constants;
mod conversions;
mod declarations;
mod deduction;
mod entities;
mod enums;
mod expressions;
mod functions;
mod initializers;
mod instances;
mod literals;
mod lookup;
mod members;
mod modifiers;
mod operators;
mod overloads;
mod pitfalls;
mod records;
mod redeclarations;
mod scopes;
mod statements;
mod suggestions;
mod templates;
mod types;

use smallvec::SmallVec;

use super::Options;
use super::syntax::{self, Declaration, Syntax};
use super::tree::{BlockId, Category, ExprId, ExprKind, FunctionId, Program, Use, VariableId};
use super::types::{TypeId, Types};
use crate::support::limits::hlsl::{ERRORS, INLINED_NESTING};
use crate::support::shared_arena::SharedArena;
use crate::support::symbol::{Interner, Symbol};
use crate::support::{FastMap, FastSet};
use crate::{Diagnostic, Span};
use entities::Entities;
use functions::{Deferred, Overloads};
use scopes::{Scope, ScopeId};
use templates::{Origin, Template};

/// The arguments of a call, or the parts of a constructor.
type Exprs = SmallVec<[ExprId; 4]>;

/// What has been checked so far. A file can be checked in the pieces that it was parsed in.
#[derive(Clone)]
pub(super) struct Check<'s>(Checker<'s>);

impl<'s> Check<'s> {
    pub(super) fn new(syntax: &'s Syntax, names: Interner, options: &'s Options) -> Self {
        let mut scopes = SharedArena::default();
        let built_ins = scopes.push(Scope::namespace(None, None));
        let global = scopes.push(Scope::namespace(Some(built_ins), None));
        Self(Checker {
            syntax,
            options,
            program: Program::new(names, Types::new(options.matrix_order)),
            has_syntax_errors: false,
            diagnostics: Vec::new(),
            errors: 0,
            is_muted: false,
            scopes,
            entities: Entities::default(),
            tags: FastMap::default(),
            member_scopes: FastMap::default(),
            built_ins,
            global,
            opened: FastSet::default(),
            overloads: SharedArena::default(),
            declared: 0,
            templates: Vec::new(),
            instances: FastMap::default(),
            instance_count: 0,
            deferred: FastMap::default(),
            defaults: FastMap::default(),
            methods: Vec::new(),
            wanted: Vec::new(),
            unused: FastSet::default(),
            contexts: 0,
            loop_variables: FastSet::default(),
            independent: FastSet::default(),
            unset: FastMap::default(),
            context: Context::new(global),
            chain: Vec::new(),
            depth: 0,
        })
    }

    /// The bodies of the functions with these names are checked, but not kept.
    pub(super) fn dropping(mut self, unused: FastSet<Symbol>) -> Self {
        self.0.unused = unused;
        self
    }

    /// The next piece is to be preprocessed and parsed with these.
    pub(super) fn names(&mut self) -> &mut Interner {
        &mut self.0.program.names
    }

    pub(super) fn has_errors(&self) -> bool {
        self.0.errors > 0
    }

    /// Checks the first piece. Copies then share its trees.
    pub(super) fn begin(&mut self, declarations: &'s [Declaration]) {
        self.0.reserve();
        self.0.declarations(declarations);
        self.0.program.freeze();
        self.0.scopes.freeze();
        self.0.overloads.freeze();
    }

    /// Checks the last piece, and adds to the `diagnostics` of the earlier stages. `syntax` holds
    /// every piece.
    pub(super) fn finish(
        mut self,
        syntax: &'s Syntax,
        declarations: &'s [Declaration],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Program {
        self.0.has_syntax_errors = diagnostics.iter().any(Diagnostic::is_error);
        self.0.syntax = syntax;
        let mut checker = self.0;
        // A later piece is small beside the first.
        if checker.program.exprs.len() == 0 {
            checker.reserve();
        }
        checker.declarations(declarations);
        checker.check_instances();
        checker.unshare_constants();
        checker.warn_of_unset_variables();
        diagnostics.append(&mut checker.diagnostics);
        checker.program
    }
}

#[derive(Clone)]
struct Checker<'s> {
    syntax: &'s Syntax,
    options: &'s Options,
    program: Program,
    diagnostics: Vec<Diagnostic>,
    /// A declaration may then be missing, so an unknown name is not reported.
    has_syntax_errors: bool,
    errors: usize,
    /// Errors are counted and not reported while a template is only tried.
    is_muted: bool,

    scopes: SharedArena<Scope>,
    entities: Entities,
    /// Structs and enums, which a variable of the same name hides but does not replace.
    tags: FastMap<(ScopeId, Symbol), TypeId>,
    member_scopes: FastMap<TypeId, ScopeId>,
    /// The scope around the global one. A name enters it when it is first looked up.
    built_ins: ScopeId,
    global: ScopeId,
    /// The namespaces that a `using` has opened anywhere.
    opened: FastSet<ScopeId>,
    overloads: SharedArena<Overloads>,
    /// How many declarations have ended, not counting those within structs and functions.
    declared: usize,

    templates: Vec<Template<'s>>,
    /// The structs that are instances of templates.
    instances: FastMap<TypeId, Origin>,
    instance_count: usize,
    /// The bodies that have not been checked.
    deferred: FastMap<FunctionId, Deferred<&'s syntax::Function>>,
    /// The default arguments that have not been checked.
    defaults: FastMap<VariableId, Deferred<syntax::ExprId>>,
    /// The bodies to check after this declaration, and those to check at the end.
    methods: Vec<FunctionId>,
    wanted: Vec<FunctionId>,
    /// The names of functions that the entry cannot call.
    unused: FastSet<Symbol>,
    /// How often [`within`](Self::within) has run.
    contexts: usize,

    /// Before HLSL 2021 these outlive their loops, and may be declared again.
    loop_variables: FastSet<VariableId>,
    /// The variables within templates whose types do not depend on the arguments.
    independent: FastSet<VariableId>,
    /// The local variables without an initializer, each with its first use unless that sets it.
    unset: FastMap<VariableId, Option<ExprId>>,

    context: Context,
    /// The operators that are waiting for their left operands.
    chain: Vec<syntax::ExprId>,
    depth: usize,
}

/// Where the checker is. It is set aside while something else is checked on demand.
#[derive(Clone)]
struct Context {
    scope: ScopeId,
    /// The `cbuffer` or `tbuffer` that is open.
    block: Option<BlockId>,
    function: Option<FunctionId>,
    /// How many templates' instances are around or have led here.
    instance_depth: usize,
    /// A template sees only the names and overloads that were declared up to this count of
    /// [`Checker::declared`].
    horizon: usize,
    /// Whether a name has been looked up whose meaning depends on a template's arguments.
    is_dependent: bool,
    /// Within `sizeof` or `__decltype`, a call needs no body.
    is_unevaluated: bool,
    uses: Vec<Use>,
    /// Whether code has named a local variable, other than a scalar constant.
    uses_locals: bool,
    assigns_this: bool,
    is_reachable: bool,
    /// What `break` and `continue` can leave, the innermost last.
    exits: Vec<statements::Exit>,
}

impl Context {
    fn new(scope: ScopeId) -> Self {
        Self {
            scope,
            block: None,
            function: None,
            instance_depth: 0,
            horizon: usize::MAX,
            is_dependent: false,
            is_unevaluated: false,
            uses: Vec::new(),
            uses_locals: false,
            assigns_this: false,
            is_reachable: true,
            exits: Vec::new(),
        }
    }
}

impl Checker<'_> {
    /// Makes room for a tree of the usual size, since growing step by step copies it over and over.
    fn reserve(&mut self) {
        let (syntax, program) = (self.syntax, &mut self.program);
        self.entities.reserve(program.names.len(), syntax.specifiers.len());
        program.variables.reserve(syntax.specifiers.len() * 7 / 8);
        self.scopes.reserve(syntax.statements.len() / 2);
        // Most of this room may stay empty, so the above get the pages that the tokens have left.
        program.intrinsic_calls.reserve(syntax.expr_lists.len() / 4);
        program.expr_lists.reserve(syntax.expr_lists.len() * 3 / 2);
        program.statements.reserve(syntax.statements.len() * 3 / 2);
        program.exprs.reserve(syntax.exprs.len() * 3 / 2);
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        if !self.is_muted && self.errors <= ERRORS {
            self.diagnostics.push(diagnostic);
        }
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(error(span, message));
    }

    #[cold]
    fn warn(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(code, message).at(span));
    }

    /// Reports an error, and returns an expression to go on with.
    #[cold]
    fn invalid(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.error(span, message);
        self.error_expr(span)
    }

    #[cold]
    fn invalid_type(&mut self, span: Span, message: impl Into<String>) -> TypeId {
        self.error(span, message);
        self.program.types.error
    }

    #[cold]
    fn error_expr(&mut self, span: Span) -> ExprId {
        self.program.add_expr(ExprKind::Error, self.program.types.error, Category::Place, span)
    }

    #[inline(always)]
    fn add_value(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.program.add_expr(kind, ty, Category::Value, span)
    }

    fn type_of(&self, expr: ExprId) -> TypeId {
        self.program[expr].ty
    }

    fn is_error(&self, ty: TypeId) -> bool {
        ty == self.program.types.error
    }

    fn has_error(&self, exprs: &[ExprId]) -> bool {
        exprs.iter().any(|&expr| self.is_error(self.type_of(expr)))
    }

    fn text(&self, name: Symbol) -> &str {
        self.program.names.text(name)
    }

    fn spelled(&self, ty: TypeId) -> String {
        self.program.types.display(ty).to_string()
    }

    /// Runs a check in another context.
    fn within<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> T) -> (T, Context) {
        self.contexts += 1;
        let outer = std::mem::replace(&mut self.context, context);
        let result = check(self);
        (result, std::mem::replace(&mut self.context, outer))
    }

    /// Runs a check, and tells whether what it checked depends on a template's arguments.
    #[inline]
    fn with_dependence<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = std::mem::take(&mut self.context.is_dependent);
        let (result, is_dependent) = (check(self), self.context.is_dependent);
        self.context.is_dependent |= outer;
        (result, is_dependent)
    }

    /// Runs a check whose errors only mean that a template does not apply.
    fn tentatively<T>(&mut self, check: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (errors, was_muted) = (self.errors, std::mem::replace(&mut self.is_muted, true));
        let result = check(self);
        self.is_muted = was_muted;
        let has_failed = std::mem::replace(&mut self.errors, errors) > errors;
        result.filter(|_| !has_failed)
    }

    /// The parser bounds the nesting of the source, and this bounds it across templates.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if let Err(error) = INLINED_NESTING.check(self.depth + 1) {
            self.error(span, error.message());
            return None;
        }
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        Some(result)
    }
}

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("hlsl", message).at(span)
}
