//! Structs and classes.

use super::modifiers::Declared;
use super::scopes::{Entity, Import, ScopeId, ScopeKind, Wanted};
use super::types::Specified;
use super::{Checker, Context, error};
use crate::Span;
use crate::frontend::hlsl::HlslVersion;
use crate::frontend::hlsl::intrinsics::Namespace;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{self, Declaration, Declarator, Segment};
use crate::frontend::hlsl::tree::Modifiers;
use crate::frontend::hlsl::types::{
    Bits, Field, ObjectKind, Record, RecordId, Scalar, Shape, Type, TypeId,
};
use crate::support::limits::data::MEMBERS;

impl<'s> Checker<'s> {
    /// A definition, or `struct Name` as the name of a type.
    pub(super) fn record(&mut self, record: &'s syntax::Record) -> TypeId {
        let mut parent = self.context.scope;
        let ty = match (record.name, &record.members) {
            (None, _) => self.new_record(String::new()),
            (Some(path), members) if path.is_qualified() || members.is_none() => {
                let Some(scope) = self.qualifier_scope(&path) else {
                    return self.program.types.error;
                };
                parent = scope.unwrap_or(parent);
                match self.find(scope, path.last.name, Wanted::Type) {
                    Some(entity) => self.entity_type(entity, &path.last).0,
                    None => self.tagged_record(path.last),
                }
            }
            (Some(path), _) => self.tagged_record(path.last),
        };
        if record.members.is_some() {
            self.define_record(ty, record, parent);
        }
        ty
    }

    pub(super) fn new_record(&mut self, name: String) -> TypeId {
        let id = self.program.types.records.push(Record { name, ..Record::default() });
        self.program.types.intern(Type::Record(id))
    }

    /// The struct that has this name in the current scope, which is declared if it is new.
    pub(super) fn tagged_record(&mut self, name: Segment) -> TypeId {
        if let Some(&ty) = self.tags.get(&(self.owner(), name.name)) {
            return ty;
        }
        let ty = self.new_record(self.qualified(name.name));
        self.declare_tag(name, ty);
        ty
    }

    pub(super) fn declare_tag(&mut self, name: Segment, ty: TypeId) {
        let key = (self.owner(), name.name);
        if !matches!(
            self.entities.get(key.0, key.1),
            Some(Entity::Variable(_) | Entity::Functions(_))
        ) {
            self.declare(name, Entity::of_type(ty));
        }
        self.tags.insert(key, ty);
    }

    pub(super) fn define_record(
        &mut self,
        ty: TypeId,
        record: &'s syntax::Record,
        parent: ScopeId,
    ) {
        let id = match self.program.types[ty] {
            Type::Record(id) if !self.member_scopes.contains_key(&ty) => id,
            Type::Error => return,
            _ => return self.error(record.span, format!("redefinition of '{}'", self.spelled(ty))),
        };
        let scope = self.add_named_scope(parent, ScopeKind::Members(ty), &self.spelled(ty));
        self.member_scopes.insert(ty, scope);
        if let Some(name) = record.name {
            self.define(scope, name.last.name, Entity::of_type(ty));
            self.tags.insert((scope, name.last.name), ty);
        }
        let context = Context { scope, ..self.outside_function() };
        self.within(context, |this| {
            this.program.types.records[id].attributes = this.attributes(record.attributes);
            let members = record.members.as_deref().unwrap_or_default();
            let Record { fields, slots, .. } = &mut this.program.types.records[id];
            let count = members.iter().filter(|it| matches!(it, Declaration::Variables(_))).count();
            fields.reserve_exact(count);
            slots.reserve_exact(count);
            record.bases.iter().for_each(|base| this.inherit(id, base));
            for member in members {
                this.member(ty, id, member);
            }
        });
        self.program.types.records[id].is_interface = record.keyword == kw::INTERFACE;
        self.program.types.records[id].is_class = record.keyword == kw::CLASS;
        self.program.types.complete(id, &self.program.names);
        if !self.check_depth(ty, record.span) {
            let record = &mut self.program.types.records[id];
            (record.base, record.fields, record.slots) = (None, Vec::new(), Vec::new());
            self.member_scopes.insert(ty, self.global);
            self.program.types.complete(id, &self.program.names);
        }
    }

    fn inherit(&mut self, id: RecordId, path: &syntax::Path) {
        let ((base, _), is_dependent) = self.with_dependence(|this| this.path_type(path));
        let span = path.last.span;
        if !self.require_complete(base, span) {
            return;
        }
        match self.program.types.record(base) {
            None => self.error(span, format!("'{}' is not a struct", self.spelled(base))),
            // An interface only declares methods, which the struct has to define itself.
            Some(record) if record.is_interface => {}
            Some(_) if self.program.types.records[id].base.is_some() => {
                self.error(span, "a struct can have only one base");
            }
            Some(_) => {
                let record = &mut self.program.types.records[id];
                record.base = Some(base);
                record.slots.push(base);
                let import = self.member_scope(base, span);
                let scope = &mut self.scopes[self.context.scope];
                scope.imports.extend(import.map(Import::always));
                scope.has_dependent_base = is_dependent;
            }
        }
    }

    fn member(&mut self, ty: TypeId, id: RecordId, member: &'s Declaration) {
        let Declaration::Variables(variables) = member else {
            return self.declaration(member);
        };
        let qualifiers = self.syntax[variables.specifier].qualifiers;
        if let syntax::BaseType::Record(inner) = &self.syntax[variables.specifier].base
            && inner.name.is_none()
            && variables.declarators.is_empty()
        {
            return self.anonymous_member(id, variables.specifier, inner.span);
        }
        if qualifiers.is_typedef {
            let diagnostic =
                error(self.syntax[variables.specifier].span, "a struct cannot have a typedef");
            self.report(diagnostic.with_help("write 'using Name = Type;'"));
        }
        if qualifiers.is_typedef
            || qualifiers.modifiers.contains(Modifiers::STATIC)
            || variables.declarators.is_empty()
        {
            for declarator in &self.syntax[variables.declarators] {
                if declarator.bit_width.is_some() {
                    self.error(declarator.name.last.span, "only a field can be a bit-field");
                }
            }
            return self.declaration(member);
        }
        // A field cannot say `const`, but its type can be.
        let mut specified = self.declaration_specifier(variables.specifier);
        specified.modifiers = qualifiers.modifiers;
        for declarator in &self.syntax[variables.declarators] {
            let Some(field) = self.field(id, specified, declarator) else { continue };
            let fields = &mut self.program.types.records[id].fields;
            let index = fields.len();
            fields.push(field);
            self.declare(declarator.name.last, Entity::Field { record: ty, index });
        }
    }

    /// `struct { … };` is a field without a name, whose own fields are found as if they were here.
    fn anonymous_member(&mut self, id: RecordId, specifier: syntax::SpecifierId, span: Span) {
        let specified = self.specifier(specifier);
        let declarator = Declarator {
            name: syntax::Path::plain(kw::EMPTY, span),
            dimensions: Default::default(),
            annotations: Default::default(),
            bit_width: None,
            initializer: None,
        };
        let (field, members) =
            (self.field(id, specified, &declarator), self.member_scope(specified.ty, span));
        self.program.types.records[id].fields.extend(field);
        self.scopes[self.context.scope].imports.extend(members.map(Import::always));
    }

    /// It takes a slot, or bits of the last one.
    fn field(
        &mut self,
        id: RecordId,
        specified: Specified,
        declarator: &Declarator,
    ) -> Option<Field> {
        let (Segment { name, span, .. }, modifiers) = (declarator.name.last, specified.modifiers);
        self.check_modifiers(modifiers, Declared::Field, span);
        self.check_annotations(&declarator.annotations, Declared::Field);
        if declarator.initializer.is_some() {
            self.error(span, "a field cannot have an initializer");
        }
        let mut ty = self.declared_type(specified, declarator.dimensions, span);
        if let Type::Array { length: 0, .. } | Type::String = self.program.types[ty] {
            ty = self.invalid_type(span, format!("a field cannot be '{}'", self.spelled(ty)));
        }
        if !self.require_complete(ty, span) {
            ty = self.program.types.error;
        }
        let bits = declarator.bit_width.and_then(|width| self.bits(id, ty, width, declarator));
        let types = &mut self.program.types;
        // A `bool` would keep only one of the bits that share it.
        let is_bool = types.numeric(ty).is_some_and(|it| it.scalar == Scalar::Bool);
        let slot_type = if bits.is_some() && is_bool { types.scalar(Scalar::U32) } else { ty };
        let record = &mut types.records[id];
        if bits.is_none_or(|bits| bits.first == 0 && bits.count > 0) {
            record.slots.push(slot_type);
        }
        let slot = u32::try_from(record.slots.len().saturating_sub(1)).ok()?;
        MEMBERS
            .check(record.fields.len())
            .map_err(|error| self.error(span, error.message()))
            .ok()?;
        Some(Field {
            name,
            span,
            ty,
            slot,
            bits,
            modifiers,
            annotations: declarator.annotations.clone(),
        })
    }

    /// A bit-field goes on in the integer of the one before it, if it fits and has the same size.
    fn bits(
        &mut self,
        id: RecordId,
        ty: TypeId,
        width: syntax::ExprId,
        field: &Declarator,
    ) -> Option<Bits> {
        let (count, span) = (self.integer_constant(width)?, field.name.last.span);
        let types = &self.program.types;
        let capacity = |ty| {
            let numeric =
                types.numeric(ty).filter(|it| it.shape == Shape::Scalar && !it.scalar.is_float());
            numeric.map(|it| 8 * it.scalar.lowered().size())
        };
        let least = u32::from(field.name.last.name != kw::EMPTY);
        let problem = match (capacity(ty), u32::try_from(count)) {
            _ if self.options.version < HlslVersion::V2021 => {
                "bit-fields need HLSL 2021 or later".into()
            }
            _ if field.annotations.semantic.is_some() => {
                "a bit-field cannot have a semantic".into()
            }
            (Some(size), Ok(count)) if (least..=size).contains(&count) => {
                let last =
                    types.records[id].fields.last().filter(|last| capacity(last.ty) == Some(size));
                let end = last
                    .and_then(|last| last.bits)
                    .filter(|it| it.count > 0)
                    .map(|it| it.first + it.count);
                return Some(Bits {
                    first: end.filter(|end| end + count <= size).unwrap_or(0),
                    count,
                });
            }
            (Some(size), _) => format!("this bit-field must have from 1 to {size} bits"),
            (None, _) if self.is_error(ty) => return None,
            (None, _) => format!("a bit-field must be an integer, not '{}'", self.spelled(ty)),
        };
        self.error(span, problem);
        None
    }

    /// Whether a value can have this type. A template's instance gets its members here.
    pub(super) fn require_complete(&mut self, ty: TypeId, span: Span) -> bool {
        let is_complete = match self.program.types[ty] {
            Type::Error => return false,
            Type::Record(id) if !self.program.types.records[id].is_complete => {
                self.complete_instance(ty, span);
                self.program.types.records[id].is_complete
            }
            other => other != Type::Void,
        };
        if !is_complete {
            self.error(span, format!("'{}' is an incomplete type", self.spelled(ty)));
        }
        is_complete
    }

    /// What `Type::` and `value.` look in.
    pub(super) fn member_scope(&mut self, ty: TypeId, span: Span) -> Option<ScopeId> {
        if !self.member_scopes.contains_key(&ty) && !self.require_complete(ty, span) {
            return None;
        }
        if let Some(&scope) = self.member_scopes.get(&ty) {
            return Some(scope);
        }
        let kind = match self.program.types[ty] {
            Type::Record(_) => ScopeKind::Members(ty),
            Type::Object(object) if object.kind == ObjectKind::HitObject => {
                ScopeKind::BuiltIn(Namespace::HitObject)
            }
            _ => {
                self.error(span, format!("'{}' has no members", self.spelled(ty)));
                return None;
            }
        };
        // A struct that the language defines comes with its fields.
        let scope = self.add_named_scope(self.built_ins, kind, &self.spelled(ty));
        let fields = self
            .program
            .types
            .record(ty)
            .iter()
            .flat_map(|it| &it.fields)
            .map(|it| it.name)
            .collect::<Vec<_>>();
        for (index, name) in fields.into_iter().enumerate() {
            self.define(scope, name, Entity::Field { record: ty, index });
        }
        self.member_scopes.insert(ty, scope);
        Some(scope)
    }
}
