// client LIBRARY: calls the library as an engine does, and prints what it learns.
// The reflection's tables and structs come from the system's d3d12shader.h, not from this project.
// expected.txt is what it prints for Microsoft's DLL. Run it in this folder.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#ifdef _WIN32
#include <windows.h>
#include <d3d12shader.h>
#define CREATE(path) GetProcAddress(LoadLibraryA(path), "DxcCreateInstance")
#else
#include <dlfcn.h>
#include <wsl/winadapter.h>
#include <directx/d3d12shader.h>
#define CREATE(path) dlsym(dlopen(path, RTLD_NOW), "DxcCreateInstance")
#endif

// A COM object starts with its table of methods, whose order is that of dxcapi.h.
typedef struct { void **methods; } Object;
#define CALL(result, object, index, ...) ((result (*)())((Object *)(object))->methods[index])(object, ##__VA_ARGS__)
#define MUST(object, index, ...) must(CALL(int, object, index, ##__VA_ARGS__), #index)
#define GET(object, method, ...) (object)->lpVtbl->method(object, ##__VA_ARGS__)
enum { RELEASE = 2, GET_POINTER, GET_SIZE };
enum { COMPILE = 3, DISASSEMBLE };
enum { GET_STATUS = 3, GET_RESULT, GET_ERRORS, HAS_OUTPUT, GET_OUTPUT };
enum { CREATE_BLOB = 6, DEFAULT_INCLUDE_HANDLER = 9, CREATE_REFLECTION = 13 };
enum { REGISTER_LIBRARY = 3, LINK };
enum { LOAD = 3, PART_COUNT, PART_KIND };
enum { ADD_PART = 4, REMOVE_PART, SERIALIZE };
enum { VALIDATE = 3 };
enum { OUT_OBJECT = 1, OUT_PDB = 3, OUT_HASH, OUT_REFLECTION = 8, OUT_ROOT_SIGNATURE };
typedef struct { const void *bytes; size_t size; unsigned encoding; } Buffer;

static GUID compiler_class = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static GUID compiler_id = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static GUID utils_class = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
static GUID utils_id = {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
static GUID linker_class = {0xef6a8087, 0xb0ea, 0x4d56, {0x9e, 0x45, 0xd0, 0x7e, 0x1a, 0x8b, 0x78, 0x06}};
static GUID linker_id = {0xf1b5be2a, 0x62dd, 0x4327, {0xa1, 0xc2, 0x42, 0xac, 0x1e, 0x1e, 0x78, 0xe6}};
static GUID validator_class = {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
static GUID validator_id = {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};
static GUID parts_class = {0xb9f54489, 0x55b8, 0x400c, {0xba, 0x3a, 0x16, 0x75, 0xe4, 0x72, 0x8b, 0x91}};
static GUID parts_id = {0xd2c21b26, 0x8350, 0x4bdc, {0x97, 0x6a, 0x33, 0x1c, 0xe6, 0xf4, 0xc5, 0x4c}};
static GUID builder_class = {0x94134294, 0x411f, 0x4574, {0xb4, 0xd0, 0x87, 0x41, 0xe2, 0x52, 0x40, 0xd2}};
static GUID builder_id = {0x334b1f50, 0x2292, 0x4b35, {0x99, 0xa1, 0x25, 0x58, 0x8d, 0x8c, 0x17, 0xfe}};
static GUID result_id = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
static GUID blob_id = {0x8ba5fb08, 0x5195, 0x40e2, {0xac, 0x58, 0x0d, 0x98, 0x9c, 0x3a, 0x01, 0x02}};
static GUID shader_id = {0x5a58797d, 0xa72c, 0x478d, {0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e}};
static GUID library_id = {0x8e349d19, 0x54db, 0x4a56, {0x9d, 0xc9, 0x11, 0x9d, 0x87, 0xbd, 0xb8, 0x04}};
static int (*create_instance)(GUID *, GUID *, void **);
static void *compiler, *utils, *includes;

static void must(int status, const char *what) {
  if (status) printf("%s failed with %x\n", what, status), exit(1);
}

static void drop(void *object) { CALL(int, object, RELEASE); }

static void *create(GUID *class, GUID *id) {
  void *object;
  must(create_instance(class, id, &object), "DxcCreateInstance");
  return object;
}

static Buffer contents(void *blob) {
  return (Buffer){CALL(void *, blob, GET_POINTER), CALL(size_t, blob, GET_SIZE), 0};
}

// Takes the object out of a result, and releases that.
static void *object_of(void *result) {
  int status;
  void *blob;
  MUST(result, GET_STATUS, &status);
  if (status) MUST(result, GET_ERRORS, &blob), printf("%s\n", CALL(char *, blob, GET_POINTER)), exit(1);
  MUST(result, GET_RESULT, &blob);
  drop(result);
  return blob;
}

// The words end in a null.
static void *compile(const wchar_t **words) {
  const char text[] = "#include \"shaders.hlsl\"";
  Buffer source = {text, sizeof text - 1, 65001};
  unsigned count = 0;
  for (printf("\n=="); words[count]; count++) printf(" %ls", words[count]);
  void *result;
  MUST(compiler, COMPILE, &source, words, count, includes, &result_id, &result);
  int status;
  MUST(result, GET_STATUS, &status);
  printf("\nstatus %x", status);
  int kinds[] = {OUT_PDB, OUT_HASH, OUT_REFLECTION, OUT_ROOT_SIGNATURE};
  for (int i = 0; i < 4; i++) printf(", output %d: %d", kinds[i], CALL(char, result, HAS_OUTPUT, kinds[i]));
  puts("");
  return result;
}
#define COMPILED(...) compile((const wchar_t *[]){__VA_ARGS__, NULL})

static void print_parts(void *blob) {
  void *parts = create(&parts_class, &parts_id);
  unsigned count, kind;
  MUST(parts, LOAD, blob);
  MUST(parts, PART_COUNT, &count);
  printf("parts");
  for (unsigned i = 0; i < count; i++) MUST(parts, PART_KIND, i, &kind), printf(" %.4s", (char *)&kind);
  puts("");
  drop(parts);
}

static void print_type(ID3D12ShaderReflectionType *type, int depth) {
  D3D12_SHADER_TYPE_DESC it;
  must(GET(type, GetDesc, &it), "a type");
  printf(" %s class %d type %d %ux%u [%u] at %u\n", it.Name, it.Class, it.Type, it.Rows, it.Columns, it.Elements, it.Offset);
  for (unsigned i = 0; i < it.Members; i++) {
    const char *name = GET(type, GetMemberTypeName, i);
    printf("%*s%s", 2 * depth, "", name);
    print_type(GET(type, GetMemberTypeByName, name), depth + 1);
  }
}

static void print_buffer(ID3D12ShaderReflectionConstantBuffer *buffer) {
  D3D12_SHADER_BUFFER_DESC it;
  must(GET(buffer, GetDesc, &it), "a buffer");
  printf("buffer %s type %d size %u\n", it.Name, it.Type, it.Size);
  for (unsigned i = 0; i < it.Variables; i++) {
    ID3D12ShaderReflectionVariable *variable = GET(buffer, GetVariableByIndex, i);
    D3D12_SHADER_VARIABLE_DESC of;
    must(GET(variable, GetDesc, &of), "a variable");
    printf("  %s at %u size %u flags %u own %d", of.Name, of.StartOffset, of.Size, of.uFlags, GET(variable, GetBuffer) == buffer);
    print_type(GET(variable, GetType), 2);
  }
}

static void print_binding(D3D12_SHADER_INPUT_BIND_DESC it) {
  printf("binding %s type %d at %u,%u count %u flags %u returns %d dimension %d samples %u id %u\n", it.Name, it.Type,
         it.Space, it.BindPoint, it.BindCount, it.uFlags, it.ReturnType, it.Dimension, it.NumSamples, it.uID);
}

static void print_row(const char *what, D3D12_SIGNATURE_PARAMETER_DESC it) {
  printf("%s %s%u register %u system %d type %d masks %x %x\n", what, it.SemanticName, it.SemanticIndex, it.Register,
         it.SystemValueType, it.ComponentType, it.Mask, it.ReadWriteMask);
}

static void print_shader(void *blob) {
  ID3D12ShaderReflection *shader;
  Buffer buffer = contents(blob);
  MUST(utils, CREATE_REFLECTION, &buffer, &shader_id, &shader);
  D3D12_SHADER_DESC it;
  D3D12_SHADER_INPUT_BIND_DESC binding;
  D3D12_SIGNATURE_PARAMETER_DESC row;
  D3D12_SHADER_BUFFER_DESC missing;
  unsigned x, y, z, threads = GET(shader, GetThreadGroupSize, &x, &y, &z);
  must(GET(shader, GetDesc, &it), "a shader");
  printf("version %x threads %u %u %u %u requires %x vertices %u topology %d primitive %d\n", it.Version, threads, x, y, z,
         (unsigned)GET(shader, GetRequiresFlags), it.GSMaxOutputVertexCount, it.GSOutputTopology, it.InputPrimitive);
  for (unsigned i = 0; i < it.BoundResources; i++) GET(shader, GetResourceBindingDesc, i, &binding), print_binding(binding);
  for (unsigned i = 0; i < it.ConstantBuffers; i++) print_buffer(GET(shader, GetConstantBufferByIndex, i));
  for (unsigned i = 0; i < it.InputParameters; i++) GET(shader, GetInputParameterDesc, i, &row), print_row("input", row);
  for (unsigned i = 0; i < it.OutputParameters; i++) GET(shader, GetOutputParameterDesc, i, &row), print_row("output", row);
  ID3D12ShaderReflectionConstantBuffer *none = GET(shader, GetConstantBufferByName, "none");
  printf("missing %x %x %x %x\n", (int)GET(none, GetDesc, &missing), (int)GET(shader, GetResourceBindingDesc, 99, &binding),
         (int)GET(shader, GetResourceBindingDescByName, "none", &binding), (int)GET(shader, GetInputParameterDesc, 99, &row));
  drop(shader);
}

static void print_library(void *blob) {
  ID3D12LibraryReflection *library;
  Buffer buffer = contents(blob);
  MUST(utils, CREATE_REFLECTION, &buffer, &library_id, &library);
  D3D12_LIBRARY_DESC whole;
  must(GET(library, GetDesc, &whole), "a library");
  for (unsigned index = 0; index < whole.FunctionCount; index++) {
    ID3D12FunctionReflection *function = GET(library, GetFunctionByIndex, index);
    D3D12_FUNCTION_DESC it;
    D3D12_SHADER_INPUT_BIND_DESC binding;
    must(GET(function, GetDesc, &it), "a function");
    printf("function %s version %x\n", it.Name + (it.Name[0] == 1), it.Version);
    for (unsigned i = 0; i < it.BoundResources; i++) GET(function, GetResourceBindingDesc, i, &binding), print_binding(binding);
    for (unsigned i = 0; i < it.ConstantBuffers; i++) print_buffer(GET(function, GetConstantBufferByIndex, i));
  }
  drop(library);
}

static void reflect(void *result) {
  void *reflection;
  MUST(result, GET_OUTPUT, OUT_REFLECTION, &blob_id, &reflection, NULL);
  print_shader(reflection);
  drop(reflection);
  void *shader = object_of(result);
  print_parts(shader);
  drop(shader);
}

static void edit_and_validate(void *shader) {
  void *builder = create(&builder_class, &builder_id), *validator = create(&validator_class, &validator_id), *data, *result;
  MUST(builder, LOAD, shader);
  MUST(builder, REMOVE_PART, *(unsigned *)"STAT");
  MUST(utils, CREATE_BLOB, "mine", 4, 0, &data);
  MUST(builder, ADD_PART, *(unsigned *)"PRIV", data);
  MUST(builder, SERIALIZE, &result);
  void *edited = object_of(result);
  print_parts(edited);
  MUST(validator, VALIDATE, edited, 0, &result);
  drop(object_of(result)), drop(edited), drop(data), drop(builder), drop(validator), drop(shader);
}

static void link_libraries(void) {
  void *linker = create(&linker_class, &linker_id), *result;
  const wchar_t *names[] = {L"-DCALLER", L"-DCALLEE"};
  for (int i = 0; i < 2; i++) {
    void *library = object_of(COMPILED(L"-Tlib_6_3", names[i]));
    print_library(library);
    MUST(linker, REGISTER_LIBRARY, names[i], library);
    printf("again %x\n", CALL(int, linker, REGISTER_LIBRARY, names[i], library));
    drop(library);
  }
  int status;
  MUST(linker, LINK, L"call", L"cs_6_3", names, 1, NULL, 0, &result);
  MUST(result, GET_STATUS, &status);
  printf("\n== linked\nalone %x\n", status);
  drop(result);
  MUST(linker, LINK, L"call", L"cs_6_3", names, 2, NULL, 0, &result);
  void *shader = object_of(result);
  print_shader(shader);
  drop(shader), drop(linker);
}

int main(int count, char **arguments) {
  if (count != 2 || !(create_instance = (int (*)())CREATE(arguments[1]))) return puts("cannot load the library"), 2;
  compiler = create(&compiler_class, &compiler_id), utils = create(&utils_class, &utils_id);
  MUST(utils, DEFAULT_INCLUDE_HANDLER, &includes);
  reflect(COMPILED(L"-Tps_6_0", L"-Eshade", L"-Qstrip_reflect"));
  reflect(COMPILED(L"-Tgs_6_0", L"-Espread", L"-Zi"));
  reflect(COMPILED(L"-Tcs_6_6", L"-Ecount", L"/Zi", L"/Qembed_debug"));
  drop(COMPILED(L"-Tps_6_0", L"-Eabsent"));
  edit_and_validate(object_of(COMPILED(L"-Tcs_6_0", L"-Ecount")));
  link_libraries();
  drop(includes), drop(utils), drop(compiler);
}
