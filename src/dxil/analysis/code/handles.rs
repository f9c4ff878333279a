//! Follows a handle back to its resource, as far as DXC's validator does and no further: the
//! flags that it computes must come out the same.

use super::uavs;
use crate::dxil::analysis::Analysis;
use crate::info::{Resource, ResourceClass, ResourceKind};
use crate::ir::ops::{DxOp, Operand};
use crate::ir::{CastOp, FastMap, Module, Op, Value};
use crate::support::code::Coded;
use crate::support::wire::index;

/// What a handle is known to view.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    pub(super) is_uav: bool,
    pub(super) kind: Option<ResourceKind>,
    pub(super) components: u32,
}

impl From<&Resource> for View {
    fn from(resource: &Resource) -> Self {
        let Resource { class, kind, components, .. } = *resource;
        Self { is_uav: class == ResourceClass::Uav, kind: Some(kind), components }
    }
}

impl View {
    pub(super) fn is(self, test: fn(ResourceKind) -> bool) -> bool {
        self.kind.is_some_and(test)
    }
}

pub(super) struct Handles<'m> {
    module: &'m Module,
    views: Vec<View>,
    /// The resources of each range ID, for SRVs and for UAVs.
    ranges: [Vec<usize>; 2],
    by_symbol: FastMap<Value, Vec<usize>>,
    uav_by_symbol: FastMap<Value, usize>,
    /// By first register, last register and space.
    uav_by_binding: FastMap<[u64; 3], usize>,
    /// Where chains of phis and selects end, so that each is walked once.
    sources: FastMap<Value, Value>,
    pub(super) has_multisampled_uav: bool,
    /// The resources that 64-bit atomics were seen on.
    pub(super) with_atomic64: Vec<usize>,
}

impl<'m> Handles<'m> {
    pub(super) fn new(module: &'m Module, analysis: &Analysis) -> Self {
        let info = &analysis.info;
        // From shader model 6.6 the variable is a handle, and metadata casts it to its HLSL type.
        let variable = |index: usize| {
            let symbol = analysis.symbols.get(index).copied().flatten()?;
            match module.operation(symbol) {
                Some((Op::Cast(CastOp::Bitcast), &[variable])) => Some(variable),
                _ => Some(symbol),
            }
        };
        let mut by_symbol: FastMap<_, Vec<_>> = FastMap::default();
        for index in 0..info.resources.len() {
            variable(index)
                .into_iter()
                .for_each(|symbol| by_symbol.entry(symbol).or_default().push(index));
        }
        let registers = |Resource { binding, .. }: &Resource| {
            [binding.register, binding.last(), binding.space].map(u64::from)
        };
        Self {
            module,
            views: info.resources.iter().map(View::from).collect(),
            ranges: [ResourceClass::Srv, ResourceClass::Uav]
                .map(|class| info.resources_of(class).map(|(index, _)| index).collect()),
            by_symbol,
            uav_by_symbol: uavs(info)
                .filter_map(|(index, _)| Some((variable(index)?, index)))
                .collect(),
            uav_by_binding: uavs(info).map(|(index, uav)| (registers(uav), index)).collect(),
            sources: FastMap::default(),
            has_multisampled_uav: uavs(info).any(|(_, uav)| uav.kind.is_multisampled()),
            with_atomic64: Vec::new(),
        }
    }

    pub(super) fn has_uavs(&self) -> bool {
        !self.ranges[1].is_empty()
    }

    pub(super) fn resources_of(&self, symbol: Value) -> &[usize] {
        self.by_symbol.get(&symbol).map_or(&[], Vec::as_slice)
    }

    /// What is left after taking the first choice of each phi and select.
    fn source(&mut self, start: Value) -> Value {
        let (mut value, mut chain) = (start, Vec::new());
        while let Some((Op::Phi { .. }, &[next, ..]) | (Op::Select, &[_, next, ..])) =
            self.module.operation(value)
        {
            // A value stands for itself while it is being walked, which ends a cycle.
            if let Some(&known) = self.sources.get(&value) {
                value = known;
                break;
            }
            self.sources.insert(value, value);
            chain.push(value);
            value = next;
        }
        self.sources.extend(chain.into_iter().map(|link| (link, value)));
        value
    }

    fn loaded_uav(&self, loaded: Value) -> Option<usize> {
        match self.module.operation(loaded)? {
            (Op::Load(_), [variable]) => self.uav_by_symbol.get(variable).copied(),
            _ => None,
        }
    }

    pub(super) fn view(&mut self, handle: Value) -> Option<View> {
        let (module, source) = (self.module, self.source(handle));
        let call = module.dx_call_of(source)?;
        let resource = match call.op {
            DxOp::CreateHandle => {
                let range = module.integer(self.source(call.operand(Operand::RangeId)?))?;
                *self.ranges.get(index(call.integer(Operand::ResourceClass)?))?.get(index(range))?
            }
            DxOp::CreateHandleForLib => self.loaded_uav(call.operand(Operand::Resource)?)?,
            DxOp::AnnotateHandle => {
                let properties = module.resource_properties(call.operand(Operand::Properties)?)?;
                return Some(View {
                    is_uav: properties.is_uav(),
                    kind: properties.kind(),
                    components: properties.components(),
                });
            }
            _ => return None,
        };
        self.views.get(resource).copied()
    }

    /// The UAV behind an annotated handle. One from a descriptor heap has none.
    pub(super) fn bound_uav(&mut self, handle: Value) -> Option<usize> {
        let source = self.source(handle);
        let annotation =
            self.module.dx_call_of(source).filter(|call| call.op == DxOp::AnnotateHandle)?;
        let creation = self.module.dx_call_of(annotation.operand(Operand::Handle)?)?;
        match creation.op {
            DxOp::CreateHandleForLib => self.loaded_uav(creation.operand(Operand::Resource)?),
            DxOp::CreateHandleFromBinding => {
                let binding = creation.operand(Operand::Binding)?;
                let field = |at| self.module.integer_member(binding, at);
                let is_uav = field(3)? == u64::from(ResourceClass::Uav.to_code());
                self.uav_by_binding
                    .get(&[field(0)?, field(1)?, field(2)?])
                    .copied()
                    .filter(|_| is_uav)
            }
            _ => None,
        }
    }
}
