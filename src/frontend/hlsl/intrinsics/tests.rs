//! Compiles and validates a call of every row, and checks the calls that are refused.
//! `tests/data` has programs that check values.

use std::fmt::Write;

use super::table::{self, Extent, Formal, Geometry, Kind, Length, Lowering, Row};
use super::{Family, Namespace};
use crate::frontend::hlsl::tree::Passing;
use crate::frontend::hlsl::types::ObjectKind;
use crate::frontend::hlsl::{Options, compile};
use crate::info::{ShaderModel, ShaderStage};
use crate::preprocess::HlslSource;

const DECLARATIONS: &str = r#"
struct [raypayload] Payload { float value : read(caller, closesthit, miss) : write(caller, miss); };
struct [NodeTrackRWInputSharing] Item { float4 value; };
struct Vertex { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
ByteAddressBuffer input;
RWByteAddressBuffer output;
SamplerState plain;
SamplerComparisonState comparer;
Texture2D paired;
Texture2DArray pairedArray;
RaytracingAccelerationStructure scene;
"#;

/// An entry that has a place for a call.
#[derive(Clone, Copy)]
struct Host(ShaderStage, &'static str);

const PIXEL: Host =
    Host(ShaderStage::Pixel, "void main(float4 v : V, nointerpolation float4 n : N) { CALL }");
const RAY_GENERATION: Host =
    Host(ShaderStage::Library, r#"[shader("raygeneration")] void main() { CALL }"#);

/// A function is tried in each of these until one has it.
const HOSTS: [Host; 9] = [
    PIXEL,
    Host(ShaderStage::Compute, "[numthreads(4, 1, 1)] void main() { CALL }"),
    Host(ShaderStage::Amplification, "[numthreads(4, 1, 1)] void main() { CALL }"),
    Host(
        ShaderStage::Mesh,
        r#"[numthreads(4, 1, 1)] [outputtopology("line")] void main() { CALL }"#,
    ),
    Host(
        ShaderStage::Hull,
        r#"Factors patch() { CALL return (Factors)1; }
        [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)] [patchconstantfunc("patch")]
        Vertex main(InputPatch<Vertex, 3> points) { return points[0]; }"#,
    ),
    RAY_GENERATION,
    Host(
        ShaderStage::Library,
        r#"[shader("anyhit")] void main(inout Payload p, BuiltInTriangleIntersectionAttributes a) { CALL }"#,
    ),
    Host(ShaderStage::Library, r#"[shader("intersection")] void main() { CALL }"#),
    Host(
        ShaderStage::Library,
        r#"[shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(1, 1, 1)]
        [numthreads(4, 1, 1)] void main(RWDispatchNodeInputRecord<Item> records) { CALL }"#,
    ),
];

/// The diagnostics of a shader that does not compile. Compiling includes validation.
fn errors(stage: ShaderStage, minor: u32, text: &str) -> Option<String> {
    let mut options = Options::new(ShaderModel::new(6, minor));
    (options.stage, options.has_16_bit_types) = (Some(stage), minor >= 2);
    let outcome =
        compile(&HlslSource::new("test.hlsl", &format!("{DECLARATIONS}{text}")), &options);
    let lines = outcome.diagnostics.iter().map(|it| it.display(&outcome.sources).to_string());
    outcome.shader.is_none().then(|| lines.collect())
}

/// The globals and the statements that call a row with its first `count` parameters, and keep
/// all its results.
fn call(row: &Row, callee: &str, receiver: Option<ObjectKind>, count: usize) -> (String, String) {
    let geometry = Geometry::of(receiver);
    let (mut globals, mut before, mut after) = (String::new(), String::new(), String::new());
    let mut arguments = Vec::new();
    for (position, formal) in row.formals(geometry).take(count).enumerate() {
        let (name, offset) = (format!("a{position}"), 256 * position);
        let ty = spelled(formal, geometry, receiver);
        match (formal.kind, formal.passing) {
            (Kind::Object(objects), _) => {
                arguments.push(match objects.name() {
                    "SamplerComparisonState" => "comparer".into(),
                    "RaytracingAccelerationStructure" => "scene".into(),
                    "UAV" => "output".into(),
                    "node records" => "records".into(),
                    "RayQuery" => "query".into(),
                    "dx::HitObject" => "hit".into(),
                    _ => "plain".into(),
                });
                match objects.name() {
                    "RayQuery" => before += "RayQuery<0> query;",
                    "dx::HitObject" => before += "dx::HitObject hit;",
                    _ => {}
                }
                continue;
            }
            (Kind::PairedTexture, _) => {
                arguments.push(if geometry.is_array { "pairedArray" } else { "paired" }.into());
                continue;
            }
            // These must be constants, or inputs.
            _ if row.name == "Barrier" => {
                _ = write!(before, "const uint {name} = {};", 1 + position)
            }
            _ if row.name == "SetMeshOutputCounts" => _ = write!(before, "uint {name} = 0;"),
            _ if row.name.contains("Attribute") && receiver.is_none() => {
                let inputs =
                    if row.name.starts_with("Get") { ["n.xyz", "1"] } else { ["v.xyz", "1"] };
                _ = write!(before, "{ty} {name} = {};", inputs[position]);
            }
            (Kind::Number { .. }, Passing::Reference) => {
                _ = write!(globals, "RWStructuredBuffer<{ty}> targets;");
                arguments.push("targets[1]".into());
                continue;
            }
            _ if formal.role == table::Role::Offset => _ = write!(before, "{ty} {name} = 1;"),
            (_, Passing::Out) => {
                _ = write!(before, "{ty} {name};");
                _ = write!(after, "output.Store({offset}, {name});");
            }
            _ => _ = write!(before, "{ty} {name} = input.Load<{ty}>({offset});"),
        }
        arguments.push(name);
    }
    let call = match callee.strip_suffix(".operator[]") {
        Some(receiver) => format!("{receiver}[{}]", arguments.join(", ")),
        None => format!("{callee}({})", arguments.join(", ")),
    };
    let statement = match row.result.kind {
        Kind::Void | Kind::Object(_) => format!("{call};"),
        Kind::New(ObjectKind::HitObject) => format!("output.Store(4096, {call}.IsHit());"),
        Kind::New(ObjectKind::NodeOutputRecords { .. }) => format!("{call}.OutputComplete();"),
        Kind::New(_) => format!("output.Store(4096, {call}.IsValid());"),
        _ => format!("output.Store(4096, {call});"),
    };
    (globals, format!("{before} {statement} {after}"))
}

/// A type that a parameter takes.
fn spelled(formal: &Formal, geometry: Geometry, receiver: Option<ObjectKind>) -> String {
    let length = |length: Length| length.on(geometry).unwrap_or(2);
    match formal.kind {
        Kind::Number { scalars, extent, .. } => match (scalars.default().name(), extent) {
            (name, Extent::Single) => name.into(),
            (name, Extent::Each) => format!("{name}3"),
            (name, Extent::Vector(count)) => format!("{name}{}", length(count)),
            (name, Extent::Matrix(rows, columns)) => {
                format!("{name}{}x{}", length(rows), length(columns))
            }
        },
        Kind::Ray => "RayDesc".into(),
        Kind::Struct if formal.passing == Passing::InOut => "Payload".into(),
        Kind::Element if matches!(receiver, Some(ObjectKind::Stream(_))) => "Vertex".into(),
        _ => "Item".into(),
    }
}

/// Calls a row with and without its optional arguments, before and with 6.9's native vectors.
fn check(row: &Row, callee: &str, receiver: Option<ObjectKind>, hosts: &[Host], setup: [&str; 2]) {
    let formals = Vec::from_iter(row.formals(Geometry::of(receiver)));
    let ends = (0..=formals.len()).filter(|&end| formals.get(end).is_none_or(|it| it.is_optional));
    let is_new = callee.starts_with("dx::") || receiver == Some(ObjectKind::HitObject);
    let calls = Vec::from_iter(ends.map(|count| call(row, callee, receiver, count)));
    let statements = String::from_iter(calls.iter().map(|(_, call)| format!("{{ {call} }}")));
    let is_texture = matches!(receiver, Some(ObjectKind::View(kind, _)) if kind.is_typed());
    for minor in (if is_new { 9 } else { 8 })..=(if is_texture { 8 } else { 9 }) {
        let failures = hosts.iter().map(|&Host(stage, entry)| {
            let entry = entry.replace("CALL", &format!("{} {statements}", setup[1]));
            errors(stage, minor, &format!("{} {} {entry}", setup[0], calls[0].0))
        });
        if let Some(failures) = failures.collect::<Option<Vec<_>>>() {
            panic!("6.{minor}: {} {statements}\n{}", setup[0], failures.join("\n"));
        }
    }
}

fn check_methods(
    kind: ObjectKind,
    hosts: &[Host],
    setup: [&str; 2],
    is_wanted: impl Fn(&Row) -> bool,
) {
    let mut rows = table::methods(kind).flatten().filter(|row| is_wanted(row)).peekable();
    assert!(rows.peek().is_some(), "{kind:?} has no methods");
    rows.for_each(|row| check(row, &format!("it.{}", row.name), Some(kind), hosts, setup));
}

#[test]
fn every_function_compiles_and_validates() {
    let namespaces = [
        (Namespace::Global, ""),
        (Namespace::Dx, "dx::"),
        (Namespace::HitObject, "dx::HitObject::"),
    ];
    for (namespace, prefix) in namespaces {
        let rows = table::functions(namespace).iter().copied().flatten();
        for row in rows.filter(|row| !matches!(row.lowering, Lowering::Refused(_))) {
            check(row, &format!("{prefix}{}", row.name), None, &HOSTS, ["", ""]);
        }
    }
}

#[test]
fn every_method_of_a_resource_compiles_and_validates() {
    let shapes = "Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray \
        Texture3D TextureCube TextureCubeArray Buffer ByteAddressBuffer StructuredBuffer \
        FeedbackTexture2D FeedbackTexture2DArray";
    for prefix in ["", "RW", "RasterizerOrdered", "Append", "Consume"] {
        for name in shapes.split(' ').map(|shape| format!("{prefix}{shape}")) {
            let Some(kind) = ObjectKind::named(&name) else { continue };
            let element = match name.as_str() {
                _ if name.contains("Structured") => "<Item>",
                _ if name.contains("Feedback") => "<SAMPLER_FEEDBACK_MIN_MIP>",
                _ if name.contains("ByteAddress") => "",
                _ => "<float4>",
            };
            let declaration = format!("{name}{element} it;");
            check_methods(kind, &[PIXEL], [&declaration, ""], |row| row.name != "GatherRaw");
            if matches!(name.as_str(), "Texture2D" | "Texture2DArray") {
                let declaration = format!("{name}<uint> it;");
                check_methods(kind, &[PIXEL], [&declaration, ""], |row| row.name == "GatherRaw");
            }
        }
    }
}

#[test]
fn every_method_of_other_objects_compiles_and_validates() {
    let named = |name| ObjectKind::named(name).unwrap();
    check_methods(ObjectKind::RayQuery, &[PIXEL], ["", "RayQuery<0> it;"], |_| true);
    check_methods(ObjectKind::HitObject, &[RAY_GENERATION], ["", "dx::HitObject it;"], |_| true);
    let geometry =
        "[maxvertexcount(2)] void main(point Vertex v[1], inout PointStream<Vertex> it) {
        it.Append(v[0]); CALL }";
    check_methods(named("PointStream"), &[Host(ShaderStage::Geometry, geometry)], ["", ""], |_| {
        true
    });

    let node =
        Host(ShaderStage::Library, r#"[shader("node")] LAUNCH void main(PARAMETER) { CALL }"#);
    let broadcasting =
        r#"[NodeLaunch("broadcasting")] [NodeDispatchGrid(1, 1, 1)] [numthreads(4, 1, 1)]"#;
    let coalescing = r#"[NodeLaunch("coalescing")] [numthreads(4, 1, 1)]"#;
    let array = "[MaxRecords(4)] [NodeArraySize(2)]";
    for (launch, attributes, name) in [
        (broadcasting, "", "DispatchNodeInputRecord"),
        (broadcasting, "", "RWDispatchNodeInputRecord"),
        (coalescing, "[MaxRecords(4)]", "GroupNodeInputRecords"),
        (coalescing, "[MaxRecords(4)]", "EmptyNodeInput"),
        (r#"[NodeLaunch("thread")]"#, "", "ThreadNodeInputRecord"),
        (broadcasting, "[MaxRecords(4)]", "NodeOutput"),
        (broadcasting, "[MaxRecords(4)]", "EmptyNodeOutput"),
        (broadcasting, array, "NodeOutputArray"),
        (broadcasting, array, "EmptyNodeOutputArray"),
    ] {
        let element = match name {
            "RWDispatchNodeInputRecord" => "<Item>",
            _ if name.starts_with("Empty") => "",
            _ => "<Vertex>",
        };
        let macros = format!(
            "\n#define LAUNCH {launch}\n#define PARAMETER {attributes} {name}{element} it\n"
        );
        check_methods(named(name), &[node], [&macros, ""], |_| true);
    }
    let macros = format!(
        "\n#define LAUNCH {broadcasting}\n#define PARAMETER [MaxRecords(4)] NodeOutput<Vertex> to\n"
    );
    let records = "GroupNodeOutputRecords<Vertex> it = to.GetGroupNodeOutputRecords(2);";
    check_methods(named("GroupNodeOutputRecords"), &[node], [&macros, records], |_| true);
}

#[test]
fn the_rows_of_a_function_are_adjacent() {
    let rows = || table::functions(Namespace::Global).iter().copied().flatten();
    for row in rows() {
        let Family(family) = super::function(Namespace::Global, row.name).unwrap();
        assert_eq!(family.len(), rows().filter(|it| it.name == row.name).count(), "{}", row.name);
    }
}

/// DXC refuses each of these too.
#[test]
fn bad_calls_are_refused_with_their_cause() {
    let globals = "Texture2D<int> integers; RWTexture2D<uint2> pairs; static uint own;
        void add(inout uint target) { InterlockedAdd(target, 1); } groupshared uint counter;";
    for (call, cause) in [
        ("asuint((double)1);", "candidate: asuint(float|int|uint of any shape)"),
        ("WaveActiveBitOr((int)own);", "no function matches"),
        ("max(float2(1, 2), (float2x2)1);", "no function matches"),
        ("paired.SampleLevel(comparer, 0, 0);", "SampleLevel(SamplerState, vector<float, 2>"),
        ("paired.Load(int2(0, 0));", "Load(vector<int, 3>, [vector<int, 2> offset]"),
        ("integers.SampleLevel(plain, 0, 0);", "needs shader model 6.7"),
        ("integers.SampleCmpLevelZero(comparer, 0, 0);", "needs texels of floats"),
        ("paired.Load<float2>(0);", "takes no template arguments"),
        ("input.Load<Texture2D>(0);", "must hold only numbers"),
        ("InterlockedAdd(own, 1);", "works only on group-shared memory"),
        ("add(counter);", "an 'inout' parameter is a copy"),
        ("InterlockedAdd(pairs[uint2(0, 0)].x, 1);", "one component"),
        ("AddUint64(uint3(1, 2, 3), 1);", "two 'uint2's or two 'uint4's"),
        ("Barrier(UAV_MEMORY, DEVICE_SCOPE);", "needs shader model 6.8"),
        ("float1 x; ProcessIsolineTessFactors(1, 1, x, x);", "only a hull shader"),
        (r#"printf("%d", own);"#, "'printf' has no equivalent in DXIL"),
        ("abort();", "'abort' has no equivalent in DXIL"),
        ("tex2D(plain, float2(0, 0));", "map.Sample(sampler, uv)"),
    ] {
        let text = format!("{globals} [numthreads(1, 1, 1)] void main() {{ {call} }}");
        let found = errors(ShaderStage::Compute, 0, &text).unwrap_or_default();
        assert!(found.contains(cause), "{call}\n{found}");
    }
}

#[test]
fn an_operation_of_another_stage_is_an_error_only_if_it_remains() {
    let vertex = |result| {
        let body = format!("float4 color = paired.Sample(plain, v.xy); return {result};");
        errors(
            ShaderStage::Vertex,
            0,
            &format!("float4 main(float4 v : V) : SV_Position {{ {body} }}"),
        )
    };
    assert_eq!(vertex("v"), None);
    assert!(vertex("color").is_some_and(|found| found.contains("Sample")));
}
