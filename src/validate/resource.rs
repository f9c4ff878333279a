//! The rules for declared resources, beyond the bindings that `info::check` has.

use std::fmt::Display;

use super::{Context, Rule, constant_buffer};
use crate::Result;
use crate::dxil::analysis::{Annotations, element_type};
use crate::info::check::Subject;
use crate::info::{
    ComponentType, Resource, ResourceClass, ResourceFlags, ResourceKind, ShaderFlags, stages,
};
use crate::ir::{Layout, Value};

const MAX_STRIDE: u32 = 2048;
const MAX_ELEMENT_BYTES: u64 = 16;

pub(super) fn check(cx: &Context<'_>, annotations: &Annotations) -> Result<()> {
    let mut buffers = constant_buffer::Rules::new(cx, annotations);
    let mut layout = None;
    for (index, (resource, &symbol)) in
        cx.info.resources.iter().zip(&cx.analysis.symbols).enumerate()
    {
        let view = View { cx, index, resource };
        match resource.class {
            ResourceClass::Srv => view.check(),
            ResourceClass::Uav => {
                view.check();
                view.check_uav();
            }
            ResourceClass::ConstantBuffer => buffers.check(index, symbol)?,
            ResourceClass::Sampler => {}
        }
        if resource.kind.is_typed() {
            view.check_element(symbol, layout.get_or_insert_with(|| cx.module.layout()));
        }
    }
    Ok(())
}

/// An SRV or a UAV.
struct View<'a> {
    cx: &'a Context<'a>,
    index: usize,
    resource: &'a Resource,
}

impl View<'_> {
    fn fault(&self, rule: Rule, message: impl Display) {
        self.cx.fault(rule, Subject::Resource(self.index), message);
    }

    fn check(&self) {
        let Resource { kind, sample_count, .. } = *self.resource;
        let has_no_samples = (kind.is_typed() && !kind.is_multisampled())
            || kind.is_raw_or_structured()
            || kind == ResourceKind::TextureBuffer;
        if has_no_samples && sample_count > 0 {
            let message = format!("it is a {kind}, but has {sample_count} samples");
            self.fault(Rule::SmSampleCountOnlyOn2DMS, message);
        }
        if kind.needs_component_type() {
            self.check_component_type();
        }
        if kind == ResourceKind::StructuredBuffer {
            self.check_stride();
        }
    }

    fn check_element(&self, symbol: Option<Value>, layout: &mut Layout<'_>) {
        let ty = symbol.and_then(|symbol| element_type(self.cx.module, symbol));
        match ty.map(|ty| layout.alloc_size(ty).unwrap_or(0)) {
            Some(..=MAX_ELEMENT_BYTES) => {}
            Some(size) => {
                self.fault(Rule::MetaTextureType, format_args!("its element has {size} bytes"))
            }
            None => self.fault(
                Rule::MetaTextureType,
                "its symbol is no struct with a field for the element",
            ),
        }
    }

    fn check_component_type(&self) {
        use ComponentType::{Bool, PackedI8, PackedU8, SNormF16, SNormF64, UNormF16, UNormF64};
        let rule = Rule::SmInvalidResourceCompType;
        match self.resource.component_type {
            None => self.fault(rule, "it declares no component type"),
            Some(ty @ (Bool | PackedI8 | PackedU8 | SNormF16 | UNormF16 | SNormF64 | UNormF64)) => {
                self.fault(rule, format_args!("its components are of type {ty}"));
            }
            Some(_) => {}
        }
    }

    fn check_stride(&self) {
        let stride = self.resource.size_bytes;
        if !stride.is_multiple_of(4)
            && !self.cx.info.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)
        {
            self.fault(Rule::MetaStructBufAlignment, format_args!("its stride is {stride} bytes"));
        }
        if stride > MAX_STRIDE {
            self.fault(
                Rule::MetaStructBufAlignmentOutOfBound,
                format_args!("its stride is {stride} bytes"),
            );
        }
    }

    fn check_uav(&self) {
        let Resource { kind, flags, .. } = *self.resource;
        let (profile, model) = (self.cx.info.profile, self.cx.info.shader_model);
        if flags.contains(ResourceFlags::RASTERIZER_ORDERED)
            && !profile.is_in(stages![PIXEL LIBRARY])
        {
            self.fault(
                Rule::SmROVOnlyInPS,
                format_args!("it is rasterizer-ordered in a {profile} shader"),
            );
        }
        if matches!(kind, ResourceKind::TextureCube | ResourceKind::TextureCubeArray) {
            self.fault(Rule::SmInvalidTextureKindOnUAV, format_args!("it is a {kind}"));
        }
        if flags.contains(ResourceFlags::COUNTER) {
            if kind != ResourceKind::StructuredBuffer {
                self.fault(
                    Rule::SmCounterOnlyOnStructBuf,
                    format_args!("it is a {kind} with a counter"),
                );
            }
            if flags.intersects(ResourceFlags::GLOBALLY_COHERENT | ResourceFlags::REORDER_COHERENT)
            {
                self.fault(
                    Rule::MetaCoherenceNotOnAppendConsume,
                    "it is coherent, and has a counter",
                );
            }
        }
        if flags.contains(ResourceFlags::REORDER_COHERENT) && !self.cx.has_model(9) {
            let message = format!("it is reorder coherent in shader model {model}");
            self.fault(Rule::InstrReorderCoherentRequiresSM69, message);
        }
    }
}
