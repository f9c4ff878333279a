//! `ID3D12ShaderReflection` and `ID3D12LibraryReflection`.

mod buffers;
mod descriptions;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use dxpack::info::ShaderStage;
use dxpack::reflect;

use crate::abi::{Bool, Guid, Out, Outcome, Shared, Status, Text, guard, narrow};
use crate::com::{Interface, Method, Object, This, not_implemented};
use buffers::{Buffer, NO_BUFFER, NO_VARIABLE, Variable, describe, describe_or, has_name};
use descriptions::{
    BindingDescription, FunctionDescription, LibraryDescription, Named, RowDescription,
    ShaderDescription,
};

const SHADER: &[Interface] = &[Interface {
    ids: &[Guid::new(0x5a58797d_a72c_478d_8ba2_efc6b0efe88e)],
    methods: unknown_and![
        describe_shader,
        shader::buffer_at,
        shader::buffer_named,
        shader::binding_at,
        input_at,
        output_at,
        patch_constant_at,
        shader::variable_named,
        shader::binding_named,
        /* four counts of FXC's */ zero,
        zero,
        zero,
        zero,
        input_primitive,
        runs_per_sample,
        /* GetNumInterfaceSlots */ zero,
        min_feature_level,
        thread_group_size,
        requirements,
    ],
}];

const LIBRARY: &[Interface] = &[Interface {
    ids: &[Guid::new(0x8e349d19_54db_4a56_9dc9_119d87bdb804)],
    methods: unknown_and![describe_library, function_at],
}];

static FUNCTION: &[Method] = methods![
    describe_function,
    function::buffer_at,
    function::buffer_named,
    function::binding_at,
    function::variable_named,
    function::binding_named,
    parameter_at,
];

/// A function of DXIL has no parameters to reflect.
static NO_PARAMETER: LazyLock<Shared<Method>> = LazyLock::new(|| {
    static PARAMETER: &[Method] = methods![not_implemented];
    Shared(PARAMETER.as_ptr())
});

static NO_FUNCTION: LazyLock<Function> = LazyLock::new(|| Function {
    methods: Shared(FUNCTION.as_ptr()),
    named: None,
    resources: Resources::default(),
});

/// What shaders and functions both have.
#[derive(Default)]
struct Resources {
    buffers: Vec<Arc<Buffer>>,
    bindings: Vec<Named<BindingDescription>>,
}

struct Shader {
    reflected: reflect::Shader,
    named: Named<ShaderDescription>,
    resources: Resources,
    inputs: Vec<Named<RowDescription>>,
    outputs: Vec<Named<RowDescription>>,
    patch_constants: Vec<Named<RowDescription>>,
}

#[repr(C)]
struct Function {
    methods: Shared<Method>,
    named: Option<Named<FunctionDescription>>,
    resources: Resources,
}

/// The reflection of a container, or of what a compilation gives as its reflection.
pub fn new(bytes: &[u8]) -> Outcome<Arc<Object>> {
    let reflection = dxpack::unwrap_container(bytes).and_then(|bytes| dxpack::reflect(&bytes));
    let reflection = reflection.map_err(|_| Status::INVALID_ARGUMENT)?;
    // A library's functions share their buffers.
    let mut made = HashMap::new();
    let mut resources = |shader: &reflect::Shader| {
        let buffer = |it: &Arc<reflect::Buffer>| {
            Arc::clone(made.entry(Arc::as_ptr(it)).or_insert_with(|| Buffer::new(it)))
        };
        let bindings = shader.resources.iter().map(descriptions::binding).collect();
        Resources { buffers: shader.buffers.iter().map(buffer).collect(), bindings }
    };
    if reflection.library {
        let functions = reflection.shaders.iter().map(|function| Function {
            methods: Shared(FUNCTION.as_ptr()),
            named: Some(descriptions::function(function)),
            resources: resources(function),
        });
        return Ok(Object::new(LIBRARY, Vec::from_iter(functions)));
    }
    let shader = reflection.shaders.first().ok_or(Status::INVALID_ARGUMENT)?;
    let [inputs, outputs, patch_constants] =
        [&shader.inputs, &shader.outputs, &shader.patch_constants]
            .map(|rows| rows.iter().map(descriptions::row).collect());
    let (named, resources) = (descriptions::shader(shader, &reflection), resources(shader));
    Ok(Object::new(
        SHADER,
        Shader { reflected: shader.clone(), named, resources, inputs, outputs, patch_constants },
    ))
}

/// The methods on resources, for one kind of `this`.
macro_rules! resource_methods {
    ($module:ident, |$this:ident: $ty:ty| $resources:expr) => {
        mod $module {
            use super::*;

            pub(super) extern "system" fn buffer_at($this: $ty, index: u32) -> *const Buffer {
                $resources.buffers.get(index as usize).map_or(&raw const *NO_BUFFER, Arc::as_ptr)
            }

            pub(super) extern "system" fn buffer_named($this: $ty, name: Text) -> *const Buffer {
                $resources
                    .buffers
                    .iter()
                    .find(|it| it.has_name(&name))
                    .map_or(&raw const *NO_BUFFER, Arc::as_ptr)
            }

            pub(super) extern "system" fn variable_named(
                $this: $ty,
                name: Text,
            ) -> *const Variable {
                $resources.buffers.iter().find_map(|it| it.variable(&name)).unwrap_or(&*NO_VARIABLE)
            }

            pub(super) extern "system" fn binding_at(
                $this: $ty,
                index: u32,
                out: Out<BindingDescription>,
            ) -> Status {
                describe_or(Status::INVALID_ARGUMENT, $resources.bindings.get(index as usize), out)
            }

            pub(super) extern "system" fn binding_named(
                $this: $ty,
                name: Text,
                out: Out<BindingDescription>,
            ) -> Status {
                let found = $resources.bindings.iter().find(|it| has_name(Some(it), &name));
                describe_or(Status::NOT_FOUND, found, out)
            }
        }
    };
}

resource_methods!(shader, |this: This| this.get::<Shader>().resources);
resource_methods!(function, |this: &Function| this.resources);

extern "system" fn describe_shader(this: This, out: Out<ShaderDescription>) -> Status {
    describe(Some(&this.get::<Shader>().named), out)
}

extern "system" fn input_at(this: This, index: u32, out: Out<RowDescription>) -> Status {
    describe_or(Status::INVALID_ARGUMENT, this.get::<Shader>().inputs.get(index as usize), out)
}

extern "system" fn output_at(this: This, index: u32, out: Out<RowDescription>) -> Status {
    describe_or(Status::INVALID_ARGUMENT, this.get::<Shader>().outputs.get(index as usize), out)
}

extern "system" fn patch_constant_at(this: This, index: u32, out: Out<RowDescription>) -> Status {
    describe_or(
        Status::INVALID_ARGUMENT,
        this.get::<Shader>().patch_constants.get(index as usize),
        out,
    )
}

extern "system" fn zero(_: This) -> u32 {
    0
}

extern "system" fn input_primitive(this: This) -> u32 {
    let shader = &this.get::<Shader>().reflected;
    shader
        .input_primitive
        .filter(|_| shader.stage == ShaderStage::Geometry)
        .map_or(0, |it| it as u32)
}

extern "system" fn runs_per_sample(this: This) -> Bool {
    this.get::<Shader>().reflected.sample_frequency.into()
}

extern "system" fn min_feature_level(this: This, out: Out<u32>) -> Status {
    guard(|| out.set(this.get::<Shader>().reflected.min_feature_level))
}

/// Returns the product. The caller may want none of the three.
extern "system" fn thread_group_size(this: This, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
    let size = this.get::<Shader>().reflected.num_threads.unwrap_or_default();
    [x, y, z].into_iter().zip(size).for_each(|(out, threads)| _ = out.set(threads));
    size.into_iter().fold(1, u32::saturating_mul)
}

extern "system" fn requirements(this: This) -> u64 {
    descriptions::requirements(&this.get::<Shader>().reflected)
}

extern "system" fn describe_library(this: This, out: Out<LibraryDescription>) -> Status {
    let functions = narrow(this.get::<Vec<Function>>().len());
    guard(|| out.set(LibraryDescription { creator: Shared(std::ptr::null()), flags: 0, functions }))
}

extern "system" fn function_at(this: This, index: u32) -> *const Function {
    this.get::<Vec<Function>>().get(index as usize).unwrap_or(&*NO_FUNCTION)
}

extern "system" fn describe_function(this: &Function, out: Out<FunctionDescription>) -> Status {
    describe(this.named.as_ref(), out)
}

extern "system" fn parameter_at(_: &Function, _index: i32) -> &'static Shared<Method> {
    &NO_PARAMETER
}
