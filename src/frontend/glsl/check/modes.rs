//! The layouts of a whole stage, which SPIR-V calls execution modes.

use super::Checker;
use super::qualifiers::{Qualifiers, Storage as Written};
use crate::Result;
use crate::frontend::vulkan::shader::DerivativeGroups;
use crate::frontend::vulkan::{Specialized, specialized, unsupported};
use crate::info::{
    InputPrimitive, Partitioning, ScalarType, ShaderStage, TessellatorDomain, Topology,
};
use crate::preprocess::Token;

impl Checker<'_> {
    /// `layout(…) in;` and the like.
    pub(super) fn default_layout(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        if let Written::Uniform | Written::Buffer = qualifiers.storage {
            let (packing, is_row_major) =
                &mut self.interface.defaults[usize::from(qualifiers.storage == Written::Buffer)];
            (*packing, *is_row_major) =
                (qualifiers.packing.or(*packing), qualifiers.is_row_major.unwrap_or(*is_row_major));
            return self.check_no_modes(qualifiers);
        }
        qualifiers.modes.iter().try_for_each(|&(name, value)| {
            self.mode(name, value, qualifiers.storage == Written::Out)
        })
    }

    fn mode(&mut self, name: Token, value: Option<u32>, is_output: bool) -> Result<()> {
        use ShaderStage::{Domain, Geometry, Hull, Mesh, Pixel};
        let (text, stage) = (self.text(name).to_ascii_lowercase(), self.stage);
        if let (Some(axis), Some(value)) = (text.strip_prefix("local_size_"), value)
            && let Some(index) =
                ["x", "y", "z", "x_id", "y_id", "z_id"].iter().position(|it| *it == axis)
        {
            return self
                .workgroup_size(index % 3, value, index >= 3)
                .map_err(|it| it.at(name.span));
        }
        let modes = &mut self.interface.modes;
        let tessellation = &mut modes.tessellation;
        match (stage, is_output, text.as_str(), value) {
            (Pixel, false, "early_fragment_tests", None) => modes.has_early_tests = true,
            (Pixel, false, "full_quads" | "quad_derivatives", None) => {}
            // It only allows the flags that skip triangles or boxes.
            (_, false, "primitive_culling", None) => {}
            (_, false, "derivative_group_quadsnv" | "derivative_group_quadskhr", None) => {
                modes.derivative_groups = Some(DerivativeGroups::Quads)
            }
            (_, false, "derivative_group_linearnv" | "derivative_group_linearkhr", None) => {
                modes.derivative_groups = Some(DerivativeGroups::Linear)
            }
            (Geometry, false, "invocations", Some(_)) => modes.invocations = value,
            (Geometry, false, "points", None) => {
                modes.input_primitive = Some(InputPrimitive::Point)
            }
            (Geometry, false, "lines", None) => modes.input_primitive = Some(InputPrimitive::Line),
            (Geometry, false, "lines_adjacency", None) => {
                modes.input_primitive = Some(InputPrimitive::LineWithAdjacency)
            }
            (Geometry, false, "triangles", None) => {
                modes.input_primitive = Some(InputPrimitive::Triangle)
            }
            (Geometry, false, "triangles_adjacency", None) => {
                modes.input_primitive = Some(InputPrimitive::TriangleWithAdjacency)
            }
            (Geometry | Mesh, true, "points", None) => {
                modes.output_topology = Some(Topology::PointList)
            }
            (Geometry, true, "line_strip", None) => {
                modes.output_topology = Some(Topology::LineStrip)
            }
            (Geometry, true, "triangle_strip", None) => {
                modes.output_topology = Some(Topology::TriangleStrip)
            }
            (Mesh, true, "lines", None) => modes.output_topology = Some(Topology::LineList),
            (Mesh, true, "triangles", None) => modes.output_topology = Some(Topology::TriangleList),
            (Geometry | Mesh, true, "max_vertices", Some(_)) => modes.max_vertices = value,
            (Mesh, true, "max_primitives", Some(_)) => modes.max_primitives = value,
            (Hull, true, "vertices", Some(_)) => tessellation.control_points = value,
            (Domain, false, "triangles", None) => {
                tessellation.domain = Some(TessellatorDomain::Triangle)
            }
            (Domain, false, "quads", None) => tessellation.domain = Some(TessellatorDomain::Quad),
            (Domain, false, "isolines", None) => {
                tessellation.domain = Some(TessellatorDomain::Isoline)
            }
            (Domain, false, "equal_spacing", None) => {
                tessellation.spacing = Some(Partitioning::Integer)
            }
            (Domain, false, "fractional_even_spacing", None) => {
                tessellation.spacing = Some(Partitioning::FractionalEven)
            }
            (Domain, false, "fractional_odd_spacing", None) => {
                tessellation.spacing = Some(Partitioning::FractionalOdd)
            }
            (Domain, false, order @ ("cw" | "ccw"), None) => {
                tessellation.is_clockwise = Some(order == "cw")
            }
            (Domain, false, "point_mode", None) => tessellation.makes_points = true,
            _ => {
                return Err(unsupported(format_args!(
                    "in a {stage} shader, the layout '{}'",
                    self.text(name)
                ))
                .at(name.span));
            }
        }
        Ok(())
    }

    /// With `is_id`, `value` names a specialization constant.
    fn workgroup_size(&mut self, axis: usize, value: u32, is_id: bool) -> Result<()> {
        let size = match is_id.then(|| self.given_constant(None, value)) {
            Some(Some(given)) => match specialized(given, ScalarType::U32)? {
                Specialized::Integer(size) => u32::try_from(size).ok(),
                Specialized::Float(_) => None,
            },
            Some(None) => None,
            None => Some(value).filter(|_| !self.interface.specialized_axes[axis]),
        };
        if let Some(size) = size {
            self.interface.specialized_axes[axis] |= is_id;
            self.interface.modes.threads.get_or_insert([1; 3])[axis] = size;
        }
        Ok(())
    }
}
