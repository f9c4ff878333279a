//! Calls of functions, methods and intrinsics.

use smallvec::SmallVec;

use super::conversions::{Conversion, Mode};
use super::functions::{Callee, Overload, Overloads};
use super::scopes::{Entity, ScopeKind, Wanted};
use super::{Checker, Exprs, error};
use crate::Span;
use crate::frontend::hlsl::intrinsics::{self, Family, Forms, Mismatch, Namespace, Query};
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{self, ExprKind as Written, Path, Segment};
use crate::frontend::hlsl::tree::{
    Category, ExprId, ExprKind, FunctionId, IntrinsicCall, Modifiers, Parameter, Passing, Storage,
    Use,
};
use crate::frontend::hlsl::types::{Object, Shape, Type};
use crate::info::ShaderStage;
use crate::support::arena::List;
use crate::support::symbol::Symbol;

/// The bases and template arguments whose namespaces a call searches.
const ASSOCIATED_TYPES: usize = 256;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: syntax::ExprId,
        arguments: List<syntax::ExprId>,
        span: Span,
    ) -> ExprId {
        let written = self.syntax[callee];
        match written.kind {
            Written::Name(name) => {
                let (arguments, is_dependent) = self.with_dependence(|this| this.exprs(arguments));
                self.call_name(&self.syntax.path(name, written.span), arguments, is_dependent)
            }
            Written::Member(object, name) => {
                let (object, arguments) = (self.accessed(object), self.exprs(arguments));
                self.call_method(object, &self.syntax.path(name, written.span), arguments)
            }
            _ => {
                let (object, arguments) = (self.expr(callee), self.exprs(arguments));
                self.call_operator(object, kw::CALL_OPERATOR, arguments, span)
            }
        }
    }

    fn call_name(&mut self, path: &Path, arguments: Exprs, is_dependent: bool) -> ExprId {
        let name = &path.last;
        let Some(scope) = self.qualifier_scope(path) else { return self.error_expr(name.span) };
        let entity = self.find_segment(scope, name, Wanted::Any);
        let (mut overloads, mut namespace) =
            (Overloads::new(), (!path.is_qualified()).then_some(Namespace::Global));
        match entity {
            Some(Entity::Functions(set)) => overloads.extend_from_slice(&self.overloads[set]),
            Some(Entity::Intrinsic(own)) => namespace = Some(own),
            Some(entity) if self.names_type(entity) => {
                let ty = self.entity_type(entity, name).0;
                return self.constructor(ty, arguments, name.span);
            }
            Some(entity) => {
                let object = self.entity_value(entity, path);
                return self.call_operator(object, kw::CALL_OPERATOR, arguments, name.span);
            }
            None => {}
        }
        if self.has_error(&arguments) {
            return self.error_expr(name.span);
        }
        let is_method = overloads.first().is_some_and(|first| first.is_member);
        let is_visible = |it: &mut Overload| is_method || it.position <= self.context.horizon;
        overloads.retain(is_visible);
        if !is_method && !path.is_qualified() {
            self.add_associated(name.name, &arguments, &mut overloads);
            // Through its dependent arguments, a template finds the functions that come after it.
            overloads.retain(|it| is_dependent || is_visible(it));
        }
        // An intrinsic that fits hides the source's functions of its name.
        if let Some(family) =
            namespace.filter(|_| !is_method).and_then(|it| self.intrinsic_family(it, name.name))
        {
            // It does so even where the call has template arguments for one of them.
            let plain =
                Segment { arguments: name.arguments.filter(|_| overloads.is_empty()), ..*name };
            match self.call_intrinsic(family, None, &plain, &arguments) {
                Ok(call) => match self.function_with_symbol_of(call, name.name) {
                    Some(own) => overloads = Overloads::from_slice(&[own]),
                    None => return call,
                },
                Err(mismatch) if overloads.is_empty() => {
                    return self.report_mismatch(mismatch, name, &arguments);
                }
                Err(_) => {}
            }
        }
        if overloads.is_empty() {
            self.unknown_name(scope, name.name, name.span, Wanted::Any);
            return self.error_expr(name.span);
        }
        self.call_overloads(overloads, name, None, arguments)
    }

    /// The function whose mangled name is that of an intrinsic's call. In a library DXC has defined
    /// that symbol by then, so the call reaches the function.
    fn function_with_symbol_of(&self, call: ExprId, name: Symbol) -> Option<Overload> {
        if self.options.stage != Some(ShaderStage::Library) {
            return None;
        }
        let (program, types) = (&self.program, &self.program.types);
        let (Entity::Functions(set), ExprKind::Intrinsic(intrinsic)) =
            (self.entities.get(self.global, name)?, program[call].kind)
        else {
            return None;
        };
        let parameters = &program[intrinsic].parameters;
        self.overloads[set].iter().copied().find(|overload| {
            let Callee::Function(id) = overload.callee else { return false };
            let function = &program[id];
            function.body.is_some()
                && !function
                    .modifiers
                    .intersects(Modifiers::STATIC | Modifiers::INLINE | Modifiers::CONST)
                && types.same(function.result, program[call].ty)
                && function.parameters.len() == parameters.len()
                && function.parameters.iter().zip(parameters).all(|(&own, other)| {
                    types.same(program[own].ty, other.ty)
                        && [program[own].passing(), other.passing] == [Passing::In; 2]
                })
        })
    }

    /// Adds the functions of the namespaces that the arguments' types were declared in, with their
    /// bases and template arguments. For vectors, matrices and objects that is the global one.
    fn add_associated(&self, name: Symbol, arguments: &[ExprId], overloads: &mut Overloads) {
        if self.entities.latest(name).is_none_or(|(scope, _)| scope == self.built_ins) {
            return;
        }
        let types = &self.program.types;
        let mut associated =
            SmallVec::<[_; 8]>::from_iter(arguments.iter().map(|&it| self.type_of(it)));
        let (mut searched, mut next) = (None, 0);
        while let Some(&ty) =
            associated.get(next).filter(|_| next < arguments.len() + ASSOCIATED_TYPES)
        {
            next += 1;
            let ty = types.innermost(ty);
            let start = match types[ty] {
                Type::Numeric(numeric) if numeric.shape == Shape::Scalar => continue,
                Type::Record(_) | Type::Enum(_) => {
                    self.member_scopes.get(&ty).copied().unwrap_or(self.global)
                }
                _ => self.global,
            };
            associated.extend(types.object(ty).and_then(|object| object.element));
            if let Some(record) = types.record(ty) {
                associated
                    .extend(record.arguments.iter().filter_map(|it| it.ty()).chain(record.base));
            }
            let home =
                self.enclosing(start).find(|&it| self.scopes[it].kind == ScopeKind::Namespace);
            let home = home.filter(|&it| it != self.built_ins).unwrap_or(self.global);
            if searched.replace(home) != Some(home)
                && let Some(Entity::Functions(set)) = self.entities.get(home, name)
                && self.overloads[set] != *overloads
            {
                let new = Vec::from_iter(
                    self.overloads[set].iter().filter(|it| !overloads.contains(it)).copied(),
                );
                overloads.extend(new);
            }
        }
    }

    fn call_method(&mut self, object: ExprId, name: &Path, arguments: Exprs) -> ExprId {
        let (object, span) = (self.contents(object), name.last.span);
        if self.has_error(&[object]) || self.has_error(&arguments) {
            return self.error_expr(span);
        }
        match self.program.types[self.type_of(object)] {
            Type::Object(receiver) => {
                self.call_built_in_method(object, receiver, &name.last, arguments)
            }
            Type::Record(_) => match self.find_member(object, name) {
                Some(Entity::Functions(set)) => self.call_overloads(
                    Overloads::from_slice(&self.overloads[set]),
                    &name.last,
                    Some(object),
                    arguments,
                ),
                Some(_) if name.last.name != kw::CALL_OPERATOR => {
                    let member = self.member_access(object, name);
                    self.call_operator(member, kw::CALL_OPERATOR, arguments, span)
                }
                _ => self.error_expr(span),
            },
            _ if name.last.name == kw::CALL_OPERATOR => self.invalid(
                span,
                format!("'{}' cannot be called", self.spelled(self.type_of(object))),
            ),
            _ => self
                .invalid(span, format!("'{}' has no methods", self.spelled(self.type_of(object)))),
        }
    }

    pub(super) fn call_operator(
        &mut self,
        object: ExprId,
        name: Symbol,
        arguments: Exprs,
        span: Span,
    ) -> ExprId {
        self.call_method(object, &Path::plain(name, span), arguments)
    }

    /// Without an `object`, a method is called on `this`.
    pub(super) fn call_overloads(
        &mut self,
        overloads: Overloads,
        name: &Segment,
        object: Option<ExprId>,
        mut arguments: Exprs,
    ) -> ExprId {
        arguments.iter_mut().for_each(|argument| *argument = self.characters_of(*argument));
        let Some(function) = self.choose_overload(&overloads, name, object, &arguments) else {
            return self.error_expr(name.span);
        };
        let this = self.program[function].this.map(|record| {
            let object = object.unwrap_or_else(|| self.this(name.span));
            // DXC lets a method change a `const` variable too.
            let method = &self.program[function];
            let is_private =
                self.root_storage(object).is_some_and(|it| !matches!(it, Storage::Uniform(_)));
            let is_writable = self.program[object].category == Category::Place
                || is_private && method.body.is_some();
            if method.assigns_this && is_writable {
                self.mark_assigned(object, false);
            }
            self.base_part(object, record)
        });
        self.pass_arguments(function, &mut arguments);
        self.context.uses.push(Use::Function(function));
        if self.program[function].is_instance && !self.context.is_unevaluated {
            self.wanted.push(function);
        }
        let result = self.program[function].result;
        if result != self.program.types.void && !self.require_complete(result, name.span) {
            return self.error_expr(name.span);
        }
        let arguments = self.program.expr_lists.extend(arguments);
        let call = self.add_value(ExprKind::Call { function, this, arguments }, result, name.span);
        match object.filter(|_| this.is_none()) {
            Some(unused) => self.comma(unused, call, name.span),
            None => call,
        }
    }

    /// The storage of the variable that an expression is part of.
    fn root_storage(&self, expr: ExprId) -> Option<Storage> {
        self.program.root_variable(expr).map(|id| self.program[id].storage)
    }

    /// Converts the arguments, and adds the defaults of those that are missing.
    fn pass_arguments(&mut self, function: FunctionId, arguments: &mut Exprs) {
        for position in 0..self.program[function].parameters.len() {
            let id = self.program[function].parameters[position];
            if position >= arguments.len() {
                self.check_default(id);
            }
            let variable = &self.program[id];
            let parameter = Parameter { ty: variable.ty, passing: variable.passing() };
            let Some(&argument) = arguments.get(position) else {
                self.context.uses.extend(&variable.uses);
                arguments.extend(variable.initializer);
                continue;
            };
            if parameter.passing == Passing::Reference && !self.is_group_shared(argument) {
                let span = self.program[self.program.root(argument)].span;
                self.error(span, "a 'groupshared' parameter takes only group-shared memory");
            }
            arguments[position] = self.pass(argument, parameter);
        }
    }

    pub(super) fn is_group_shared(&self, place: ExprId) -> bool {
        matches!(
            self.root_storage(place),
            Some(Storage::GroupShared | Storage::Parameter(Passing::Reference))
        )
    }

    fn pass(&mut self, argument: ExprId, parameter: Parameter) -> ExprId {
        let node = self.program[argument];
        match parameter.passing {
            Passing::In => return self.convert(argument, parameter.ty),
            Passing::Reference if node.category == Category::Place => {
                self.mark_assigned(argument, true)
            }
            Passing::Reference => {}
            passing => _ = self.require_assignable(argument, passing == Passing::InOut),
        }
        match self.conversion(node.ty, parameter.ty, Mode::Implicit) {
            Some(Conversion::Base(_)) => self.base_part(argument, parameter.ty),
            _ => argument,
        }
    }

    pub(super) fn call_built_in_method(
        &mut self,
        object: ExprId,
        receiver: Object,
        name: &Segment,
        arguments: Exprs,
    ) -> ExprId {
        let text = self.text(name.name);
        let Some(family) = intrinsics::method(receiver, text) else {
            let message =
                format!("no method named '{text}' in '{}'", self.spelled(self.type_of(object)));
            let methods = intrinsics::names(Some(receiver)).map(|name| name as &str);
            self.report(self.with_near_name(error(name.span, message), text, methods));
            return self.error_expr(name.span);
        };
        let call = self.call_intrinsic(family, Some(object), name, &arguments);
        call.unwrap_or_else(|mismatch| self.report_mismatch(mismatch, name, &arguments))
    }

    fn call_intrinsic(
        &mut self,
        family: Family,
        receiver: Option<ExprId>,
        name: &Segment,
        arguments: &[ExprId],
    ) -> Result<ExprId, Mismatch> {
        let span = name.span;
        let Some(explicit) = self.template_arguments(name) else {
            return Ok(self.error_expr(span));
        };
        let template_arguments =
            explicit.iter().map(|it| it.ty()).collect::<Option<SmallVec<[_; 1]>>>();
        let template_arguments =
            template_arguments.ok_or_else(|| Mismatch::NoForm(Forms::none()))?;
        if !template_arguments.iter().all(|&ty| self.require_complete(ty, span)) {
            return Ok(self.error_expr(span));
        }
        let described = SmallVec::<[_; 4]>::from_iter(arguments.iter().map(|&id| {
            let node = &self.program[id];
            let constant =
                if let ExprKind::Constant(number) = node.kind { Some(number) } else { None };
            intrinsics::Argument { ty: node.ty, category: node.category, constant }
        }));
        let receiver_type = receiver.map(|it| self.type_of(it));
        let query = Query {
            family,
            receiver: receiver_type,
            template_arguments: &template_arguments,
            arguments: &described,
            span,
        };
        let resolved = intrinsics::resolve(&query, &mut self.program.types, self.options)?;
        if let Some(number) = resolved.constant {
            return Ok(self.add_value(ExprKind::Constant(number), resolved.result, span));
        }
        let passed = Exprs::from_iter(
            arguments
                .iter()
                .zip(&resolved.parameters)
                .map(|(&it, &parameter)| self.pass(it, parameter)),
        );
        let arguments = self.program.expr_lists.extend(passed);
        let call =
            IntrinsicCall { id: resolved.id, receiver, arguments, parameters: resolved.parameters };
        let call = self.program.intrinsic_calls.push(call);
        Ok(self.program.add_expr(
            ExprKind::Intrinsic(call),
            resolved.result,
            resolved.category,
            span,
        ))
    }

    #[cold]
    fn report_mismatch(
        &mut self,
        mismatch: Mismatch,
        name: &Segment,
        arguments: &[ExprId],
    ) -> ExprId {
        let diagnostic = match mismatch {
            Mismatch::Error(diagnostic) => diagnostic.at(name.span),
            Mismatch::NoForm(forms) => {
                let call = self.spelled_call(name, arguments.iter().map(|&it| self.type_of(it)));
                let diagnostic = error(name.span, format!("no function matches the call '{call}'"));
                forms
                    .spelled()
                    .fold(diagnostic, |it, form| it.with_note(format!("candidate: {form}")))
            }
        };
        self.report(diagnostic);
        self.error_expr(name.span)
    }
}
