//! Tells a debugger the names, types and scopes of what is lowered. It writes no code.

use super::{Lowerer, Place, Value};
use crate::Span;
use crate::builder::high::SourcePart;
use crate::frontend::hlsl::tree::{
    Function, FunctionId, StatementId, StatementKind, Storage, VariableId,
};
use crate::frontend::hlsl::types::{Record, Shape, Type, TypeId};
use crate::ir::debug::{Field, Piece, Prototype, Role, SourceType, SourceTypeId};

impl Lowerer<'_, '_> {
    /// Names the function that is being written, and gives it its types.
    pub(crate) fn describe_function(&mut self, id: FunctionId) {
        let (program, function) = (self.program, &self.program[id]);
        self.f.set_source_name(program.names.text(function.name), function.span);
        if self.is_debugged {
            let parameters = function.parameters.iter().map(|&id| program[id].ty);
            let parameters = function.this.into_iter().chain(parameters);
            let parameters = parameters.filter_map(|ty| self.source_type(ty)).collect();
            self.f
                .set_prototype(Prototype { result: self.source_type(function.result), parameters });
        }
    }

    /// Lists every global, used or not.
    pub(crate) fn describe_globals(&mut self) {
        if self.is_debugged {
            self.program.globals.iter().for_each(|&id| self.describe_global(id, None));
        }
    }

    /// A `place` tells where it is stored.
    pub(super) fn describe_global(&mut self, id: VariableId, place: Option<&Place>) {
        let (program, variable) = (self.program, &self.program[id]);
        let Some(ty) = self.source_type(variable.ty) else { return };
        let is_static = matches!(variable.storage, Storage::Static | Storage::StaticLocal);
        let place = place.and_then(|place| place.data().ok()).map(Into::into);
        self.f.describe_global(
            program.names.text(variable.name),
            ty,
            variable.span,
            is_static,
            place,
        );
    }

    /// Parameters are left to [`describe_parameters`](Self::describe_parameters).
    pub(super) fn describe_variable(&mut self, id: VariableId, place: &Place) {
        let variable = &self.program[id];
        let role = match variable.storage {
            Storage::Local => Role::Local,
            Storage::Static | Storage::StaticLocal => {
                self.describe_global(id, Some(place));
                Role::Static
            }
            _ => return,
        };
        self.describe(
            self.program.names.text(variable.name),
            variable.ty,
            variable.span,
            role,
            place,
        );
    }

    pub(super) fn describe_parameters(&mut self, function: &Function, this: Option<&Place>) {
        let program = self.program;
        let this = function.this.zip(this.cloned());
        let this = this.map(|(ty, place)| ("this", ty, function.span, Some(place)));
        let others = function.parameters.iter().map(|&id| {
            let variable = &program[id];
            let place = self.variables.get(&id).cloned();
            (program.names.text(variable.name), variable.ty, variable.span, place)
        });
        for ((name, ty, span, place), position) in
            Vec::from_iter(this.into_iter().chain(others).zip(0..))
        {
            if let Some(place) = place.filter(|_| !name.is_empty()) {
                self.describe(name, ty, span, Role::Parameter(position), &place);
            }
        }
    }

    /// Whether a statement starts a scope. GLSL's list of declarators is a block
    /// too, but none in the source, and a function's body has the function's scope.
    pub(super) fn opens_scope(&self, id: StatementId) -> bool {
        let StatementKind::Block(list) = self.program[id].kind else { return false };
        let statements = &self.program[list];
        let declares =
            |&id: &StatementId| matches!(self.program[id].kind, StatementKind::Declare(_));
        !statements.iter().all(declares) && self.frame.body != Some(id)
    }

    /// Where a debugger shows what an entry does after its body: at a last `return`, or else at the
    /// closing brace, which the parser makes a statement. Messages point at the function's name.
    pub(crate) fn end_of(&self, id: FunctionId) -> Span {
        let (program, function) = (self.program, &self.program[id]);
        let Some(body) = function.body.filter(|_| self.is_debugged).map(|body| &program[body])
        else {
            return function.span;
        };
        let StatementKind::Block(list) = body.kind else { return body.span };
        match program[list] {
            [.., last, _] if matches!(program[last].kind, StatementKind::Return(_)) => {
                program[last].span
            }
            [.., brace] => program[brace].span,
            [] => body.span,
        }
    }

    fn describe(&mut self, name: &str, ty: TypeId, span: Span, role: Role, place: &Place) {
        // As in DXC, a variable that only names a resource is not listed.
        if self.program.types.object(ty).is_some_and(|object| object.kind.class().is_some()) {
            return;
        }
        let ty = self.source_type(ty);
        if let Some(whole) = ty.and_then(|ty| self.f.declare_source(name, ty, span, role)) {
            self.bind_place(whole, place);
        }
    }

    fn bind_place(&self, part: SourcePart, place: &Place) {
        match place {
            Place::Data(place) | Place::ConstData(place) => {
                self.f.bind_source(part, (*place).into())
            }
            Place::Value(value) => self.bind_value(part, value),
            Place::Parts(places) => {
                for (position, place) in places.iter().enumerate() {
                    self.f.source_part(part, position).inspect(|&it| self.bind_place(it, place));
                }
            }
            _ => {}
        }
    }

    fn bind_value(&self, part: SourcePart, value: &Value) {
        match value {
            Value::Data(value) => self.f.bind_source(part, *value),
            Value::Parts(values) => {
                for (position, value) in values.iter().enumerate() {
                    self.f.source_part(part, position).inspect(|&it| self.bind_value(it, value));
                }
            }
            _ => {}
        }
    }

    /// `None` for `void`.
    fn source_type(&mut self, ty: TypeId) -> Option<SourceTypeId> {
        if let Some(&known) = self.source_types.get(&ty) {
            return Some(known);
        }
        let (names, types) = (&self.program.names, &self.program.types);
        let described = match types[ty] {
            Type::Error | Type::Void => return None,
            Type::Numeric(numeric) => match (numeric.scalar.lowered(), numeric.shape) {
                (scalar, Shape::Scalar) => SourceType::Scalar(scalar),
                (scalar, Shape::Vector(length)) => SourceType::Vector(scalar, length),
                (scalar, Shape::Matrix { rows, columns }) => {
                    SourceType::Matrix { scalar, rows, columns }
                }
            },
            Type::Array { element, length } => {
                SourceType::Array { element: self.source_type(element)?, length }
            }
            Type::Record(id) => self.source_struct(&types.records[id])?,
            Type::Enum(id) => {
                let own = &types.enums[id];
                let enumerators = own.enumerators.iter();
                SourceType::Enum {
                    name: own.name.clone(),
                    underlying: own.underlying.lowered(),
                    enumerators: enumerators
                        .map(|&(name, it)| (names.text(name).into(), it))
                        .collect(),
                }
            }
            Type::Object(object) if object.kind.is_patch() => {
                let element = self.source_type(object.element?)?;
                SourceType::Array { element, length: object.numbers[0] }
            }
            Type::Object(_) | Type::String => SourceType::Opaque(types.display(ty).to_string()),
        };
        let id = self.f.with_source_types(|types| types.intern(described))?;
        Some(*self.source_types.entry(ty).or_insert(id))
    }

    fn source_struct(&mut self, record: &Record) -> Option<SourceType> {
        let slots = record.slots.iter().map(|&slot| self.source_type(slot));
        let (slots, mut fields) = (slots.collect::<Option<Vec<_>>>()?, Vec::new());
        if let Some(&ty) = record.base.and(slots.first()) {
            fields.push(Field { name: None, declaration: Span::NONE, ty, slot: 0, bits: None });
        }
        for field in &record.fields {
            fields.push(Field {
                name: Some(self.program.names.text(field.name).into()),
                declaration: field.span,
                ty: self.source_type(field.ty)?,
                slot: usize::try_from(field.slot).ok().filter(|&slot| slot < slots.len())?,
                bits: field.bits.map(|it| Piece { offset: it.first.into(), bits: it.count.into() }),
            });
        }
        Some(SourceType::Struct { name: record.name.clone(), slots, fields })
    }
}
