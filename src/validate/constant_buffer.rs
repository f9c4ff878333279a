//! The rules for a constant buffer's size, and for the layout that type annotations give it.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::{Context, Rule};
use crate::Result;
use crate::dxil::analysis::{Annotations, FieldLayout, StructLayout};
use crate::info::ShaderFlags;
use crate::info::check::Subject;
use crate::ir::{Type, TypeId, Value};
use crate::support::limits::{self, Budget};

const REGISTER_BYTES: u64 = 16;
const MAX_BYTES: u32 = 4096 * 16;

pub(super) struct Rules<'a> {
    cx: &'a Context<'a>,
    annotations: &'a Annotations,
    /// Arrays of structs are walked element by element, and many buffers can share a type.
    budget: Budget,
    /// The place of the buffer that is being checked, among the resources.
    buffer: usize,
    /// Its bytes that fields have taken so far: the end of each run, by its start.
    taken: BTreeMap<u64, u64>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(cx: &'a Context<'a>, annotations: &'a Annotations) -> Self {
        let budget = Budget::for_input(cx.module.metadata.len());
        Self { cx, annotations, budget, buffer: 0, taken: BTreeMap::new() }
    }

    fn fault(&self, rule: Rule, message: impl Display) {
        self.cx.fault(rule, Subject::Resource(self.buffer), message);
    }

    pub(super) fn check(&mut self, buffer: usize, symbol: Option<Value>) -> Result<()> {
        let (module, resource) = (self.cx.module, &self.cx.info.resources[buffer]);
        self.buffer = buffer;
        let held = symbol.and_then(|symbol| module.pointee(module.type_of(symbol)?));
        let contents = held.and_then(|ty| match module[ty] {
            Type::Array { element, .. } => Some(element),
            _ => Some(ty).filter(|_| resource.binding.count == 1),
        });
        let is_struct =
            |&ty: &TypeId| matches!(module[ty], Type::Struct { .. } | Type::Opaque { .. });
        let Some(contents) = contents.filter(is_struct) else {
            let expected =
                if resource.binding.count == 1 { "a struct" } else { "an array of structs" };
            self.fault(
                Rule::SmCBufferTemplateTypeMustBeStruct,
                format_args!("its symbol is not {expected}"),
            );
            return Ok(());
        };
        if resource.size_bytes > MAX_BYTES {
            self.fault(Rule::SmCBufferSize, format_args!("it has {} bytes", resource.size_bytes));
        } else if let Some(layout) = self.annotations.get(contents) {
            self.taken.clear();
            self.check_struct(contents, layout, 0, 0)?;
        }
        Ok(())
    }

    fn check_struct(
        &mut self,
        ty: TypeId,
        layout: &StructLayout,
        start: u64,
        depth: usize,
    ) -> Result<()> {
        let depth = limits::TYPE_NESTING.check(depth + 1)?;
        self.budget.spend(1 + layout.fields.len())?;
        let module = self.cx.module;
        let Type::Struct { fields, .. } = module[ty] else { return Ok(()) };
        for (&ty, field) in module[fields].iter().zip(&layout.fields) {
            let (mut element, mut count) = (ty, 1u64);
            while let Type::Array { element: inner, length } = module[element] {
                self.budget.spend(1)?;
                (element, count) = (inner, count.saturating_mul(length));
            }
            let offset = u64::from(field.offset);
            if element != ty && !offset.is_multiple_of(REGISTER_BYTES) {
                self.fault(
                    Rule::SmCBufferArrayOffsetAlignment,
                    format_args!("an array starts at byte {offset}"),
                );
                continue;
            }
            let element_size = self.element_size(element, field);
            let stride = element_size.next_multiple_of(REGISTER_BYTES);
            let size = count
                .checked_sub(1)
                .map_or(0, |rest| rest.saturating_mul(stride).saturating_add(element_size));
            let start = start + offset;
            if offset.saturating_add(size) > layout.size.into() {
                let message = format!(
                    "the field at byte {start} ends past its struct's {} bytes",
                    layout.size
                );
                self.fault(Rule::SmCBufferElementOverflow, message);
            } else if let Some(inner) = self.annotations.get(element) {
                for position in (0..count).take_while(|_| !inner.fields.is_empty()) {
                    self.check_struct(element, inner, start + position * stride, depth)?;
                }
            } else if size > 0 {
                self.take(start, start + size);
            }
        }
        Ok(())
    }

    fn element_size(&self, ty: TypeId, field: &FieldLayout) -> u64 {
        let has_16_bits = self.cx.info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        let component = match field.component_type.map(|component| component.width()) {
            Some(64) => 8,
            Some(16) if has_16_bits => 2,
            _ => 4,
        };
        match (self.cx.module[ty], self.annotations.get(ty), field.matrix) {
            (_, Some(layout), _) => layout.size.into(),
            (Type::Vector { length, .. }, ..) => component * u64::from(length),
            // The validator takes every matrix to have components of four bytes.
            (Type::Struct { .. }, _, Some([registers, components])) => {
                u64::from(registers.saturating_sub(1)) * REGISTER_BYTES + u64::from(components) * 4
            }
            (Type::Struct { .. } | Type::Opaque { .. }, ..) => 0,
            _ => component,
        }
    }

    fn take(&mut self, start: u64, end: u64) {
        match self.taken.range(..end).next_back() {
            Some((&other, &other_end)) if other_end > start => {
                let message = format!("the fields at bytes {other} and {start} overlap");
                self.fault(Rule::SmCBufferOffsetOverlap, message);
            }
            _ => _ = self.taken.insert(start, end),
        }
    }
}
