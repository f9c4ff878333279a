//! The text that `dxpack analyze` prints.

use std::fmt::{self, Display, Formatter};

use super::{
    Entry, ModuleInfo, Node, NodeIo, Resource, ResourceClass, SignatureKind, TableShape, unmangled,
};
use crate::support::terminal::{Escaped, joined, table};

impl Display for ModuleInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.llvm_summary(f)?;
        writeln!(f, "\nShader flags: {}", self.flags)?;
        writeln!(f, "Features: {}", self.flags.features())?;
        if self.group_shared_bytes != 0 {
            writeln!(f, "Group-shared memory: {} bytes", self.group_shared_bytes)?;
        }
        if !self.root_signature.is_empty() {
            writeln!(f, "Root signature: {} bytes", self.root_signature.len())?;
        }
        if !self.resources.is_empty() {
            writeln!(f, "\nResources")?;
            let heading = ["name", "class", "kind", "register", "space", "count", "details"];
            table(f, heading, self.resources.iter().map(resource_row))?;
        }
        self.entries.iter().try_for_each(|entry| write_entry(f, entry))?;
        self.write_library(f)
    }
}

impl ModuleInfo {
    /// The text of LLVM's `print<dxil-metadata>`, which shows a missing validator version as 0.
    fn llvm_summary(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "Shader Model Version : {}", self.shader_model)?;
        writeln!(f, "DXIL Version : {}", self.dxil_version)?;
        writeln!(f, "Target Shader Stage : {}", self.profile)?;
        writeln!(
            f,
            "Validator Version : {}",
            self.validator_version.map_or("0".into(), String::from)
        )?;
        for entry in &self.entries {
            writeln!(f, " {}", Escaped(&entry.name))?;
            writeln!(f, "  Function Shader Stage : {}", entry.stage)?;
            writeln!(f, "  NumThreads: {}", joined(entry.num_threads.unwrap_or_default(), ","))?;
        }
        Ok(())
    }

    fn write_library(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.functions.is_empty() {
            writeln!(f, "\nExports")?;
        }
        let rows = self.functions.iter().map(|function| {
            [
                unmangled(&function.name).to_owned(),
                function.min_shader_model.to_string(),
                function.stages.summary(),
                joined(function.resources.iter().map(|index| format!("#{index}")), " "),
                joined(function.imports.iter().map(|index| format!("#{index}")), " "),
                function.features.to_string(),
            ]
        });
        table(f, ["name", "model", "stages", "resources", "imports", "features"], rows)?;
        if !self.imports.is_empty() {
            writeln!(f, "\nImports")?;
        }
        for (index, name) in self.imports.iter().enumerate() {
            writeln!(f, "  #{index} {}", Escaped(unmangled(name)))?;
        }
        if !self.subobjects.is_empty() {
            writeln!(f, "\nSubobjects")?;
        }
        let rows = self
            .subobjects
            .iter()
            .map(|subobject| [subobject.name.clone(), subobject.kind.to_string()]);
        table(f, ["name", "contents"], rows)
    }
}

impl super::StageMask {
    /// Names the stages that are left out, where those are the fewer.
    pub(crate) fn summary(self) -> String {
        let missing = self.complement();
        match missing.bits().count_ones() {
            0 => "any".into(),
            1..=4 => format!("any but {missing}"),
            _ => self.to_string(),
        }
    }
}

fn resource_row(resource: &Resource) -> [String; 7] {
    let binding = resource.binding;
    let unless =
        |absent: bool, word: &str, text: String| if absent { word.to_owned() } else { text };
    let details = [
        resource
            .component_type
            .filter(|_| resource.kind.is_typed())
            .map(|component| format!("{component} x{}", resource.components)),
        (resource.size_bytes != 0).then(|| format!("{} bytes", resource.size_bytes)),
        (resource.sample_count != 0).then(|| format!("{} samples", resource.sample_count)),
        (resource.class == ResourceClass::Sampler).then(|| resource.sampler_kind.to_string()),
        resource.kind.is_feedback().then(|| resource.feedback_kind.to_string()),
        (!resource.flags.is_empty()).then(|| resource.flags.to_string()),
    ];
    let register = format!("{}{}", resource.class.register_letter(), binding.register);
    [
        unless(resource.name.is_empty(), "-", resource.name.clone()),
        resource.class.to_string(),
        resource.kind.to_string(),
        unless(!binding.is_assigned(), "none", register),
        unless(binding.space == u32::MAX, "none", binding.space.to_string()),
        unless(binding.is_unbounded(), "unbounded", binding.count.to_string()),
        joined(details.into_iter().flatten(), ", "),
    ]
}

fn write_entry(f: &mut Formatter<'_>, entry: &Entry) -> fmt::Result {
    writeln!(f, "\nEntry {} ({})", Escaped(unmangled(&entry.name)), entry.stage)?;
    let facts = [
        entry.num_threads.map(|threads| format!("threads: {}", joined(threads, " x "))),
        entry.wave_size.map(|size| match (size.is_range(), size.preferred) {
            (false, _) => format!("wave size: {}", size.min),
            (true, None) => format!("wave size: {} to {}", size.min, size.max),
            (true, Some(best)) => format!("wave size: {} to {}, best {best}", size.min, size.max),
        }),
        (entry.payload_bytes != 0).then(|| format!("payload: {} bytes", entry.payload_bytes)),
        (entry.attribute_bytes != 0).then(|| format!("attributes: {} bytes", entry.attribute_bytes)),
        entry.group_shared_limit.map(|limit| format!("group-shared limit: {limit} bytes")),
        entry.geometry.map(|geometry| {
            let streams = joined((0..4).filter(|&stream| geometry.streams[stream]), ",");
            format!(
                "{} to {}, up to {} vertices, streams [{streams}], {} instances",
                geometry.input, geometry.topology, geometry.max_vertices, geometry.instances
            )
        }),
        entry.hull.as_ref().map(|hull| {
            format!(
                "{} domain, {} to {} control points, {}, {}, factors up to {}, patch constants from {}",
                hull.domain,
                hull.input_control_points,
                hull.output_control_points,
                hull.partitioning,
                hull.output,
                hull.max_tess_factor,
                Escaped(unmangled(&hull.patch_constant_function))
            )
        }),
        entry.domain.map(|domain| format!("{} domain, {} control points", domain.domain, domain.input_control_points)),
        entry.mesh.map(|mesh| {
            format!("{}, up to {} vertices and {} primitives", mesh.topology, mesh.max_vertices, mesh.max_primitives)
        }),
        (!entry.flags.is_empty()).then(|| format!("flags: {}", entry.flags)),
    ];
    facts.iter().flatten().try_for_each(|fact| writeln!(f, "  {fact}"))?;
    if let Some(node) = &entry.node {
        write_node(f, node)?;
    }
    SignatureKind::ALL.into_iter().try_for_each(|kind| write_signature(f, entry, kind))?;
    write_dependencies(f, entry)
}

fn write_node(f: &mut Formatter<'_>, node: &Node) -> fmt::Result {
    let facts = [
        Some(format!("launch: {}", node.launch)),
        node.id.as_ref().map(|id| format!("node: {id}")),
        node.is_program_entry.then(|| "program entry".to_owned()),
        node.shares_input_of.as_ref().map(|id| format!("shares the input of: {id}")),
        node.local_root_arguments_index.map(|index| format!("local root arguments: {index}")),
        node.dispatch_grid.map(|grid| format!("dispatch grid: {}", joined(grid, " x "))),
        node.max_dispatch_grid
            .map(|grid| format!("largest dispatch grid: {}", joined(grid, " x "))),
        (node.max_recursion_depth != 0)
            .then(|| format!("recursion depth: {}", node.max_recursion_depth)),
    ];
    facts.iter().flatten().try_for_each(|fact| writeln!(f, "  {fact}"))?;
    let row = |io: &NodeIo| {
        let shared = io.max_records_shared_with.map(|other| format!("shared with output {other}"));
        [
            io.flags.to_string(),
            io.record_bytes.to_string(),
            shared.unwrap_or(io.max_records.to_string()),
            io.target.as_ref().map_or(String::new(), ToString::to_string),
        ]
    };
    let rows = node.inputs.iter().chain(&node.outputs).map(row);
    table(f, ["records", "bytes", "most", "to node"], rows)
}

fn write_signature(f: &mut Formatter<'_>, entry: &Entry, kind: SignatureKind) -> fmt::Result {
    let rows = entry.signature(kind).iter().map(|element| {
        [
            element.semantic.clone(),
            joined(&element.indices, ","),
            element.component_type.to_string(),
            element.location.map_or("-".into(), |location| location.register.to_string()),
            element.register_mask().swizzle(),
            element.usage.shifted(element.start_column()).swizzle(),
            element.stream.to_string(),
            element.interpolation.to_string(),
        ]
    });
    let title = kind.to_string();
    table(f, [&title, "index", "type", "register", "mask", "used", "stream", "interpolation"], rows)
}

fn write_dependencies(f: &mut Formatter<'_>, entry: &Entry) -> fmt::Result {
    let Some(dependencies) = &entry.dependencies else { return Ok(()) };
    for shape in TableShape::of(entry.stage) {
        let table = dependencies.table(shape);
        let stream =
            if shape.stream == 0 { String::new() } else { format!(" of stream {}", shape.stream) };
        let inputs = table.inputs.iter().enumerate();
        let inputs = inputs.map(|(scalar, set)| (format!("{} scalar {scalar}", shape.from), set));
        let sources = [("ViewID".to_owned(), &table.view_id)].into_iter().chain(inputs);
        for (source, set) in sources.filter(|(_, set)| set.bits() != 0) {
            writeln!(
                f,
                "  {source} affects {} scalars{stream}: {}",
                shape.to,
                joined(set.iter(), " ")
            )?;
        }
    }
    Ok(())
}
