// pdb.exe DLL FILE...: prints what Microsoft's IDxcPdbUtils reads from each PDB or container.
// pdb.exe DLL --step FILE...: runs LLVM's verifier and PIX's passes on the debug module, and prints
// what PIX's interfaces give for each instruction: its line, call depth, function and live variables.
// Each file's report starts with 'read FILE' or 'FAILED FILE'. Exits 1 if one fails.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

// A COM object starts with its table of methods; the first three are IUnknown's.
typedef struct { void **methods; } Object;
#define CALL(result, object, index, ...) ((result (*)())((Object *)(object))->methods[index])(object, ##__VA_ARGS__)
#define TRY(object, index, ...) if (CALL(HRESULT, object, index, __VA_ARGS__) < 0) return printf("FAILED at %s\n", #index), 1
enum { QUERY = 0, GET_POINTER = 3, GET_SIZE = 4, CREATE_BLOB = 6, RUN_OPTIMIZER = 5, NEW_DEBUG_INFO = 3 };
enum { LOAD = 3, SOURCE_COUNT, SOURCE, SOURCE_NAME, FLAG_COUNT, FLAG, DEFINE_COUNT = 13, DEFINE, PROFILE, ENTRY, MAIN_FILE, HASH, NAME, IS_FULL };
enum { LIVE_VARIABLES = 3, FUNCTION_NAME = 5, STACK_DEPTH, LOCATIONS = 8, COUNT = 3, LINE = 4, VARIABLE = 4, VARIABLE_NAME = 3, VARIABLE_TYPE, TYPE_NAME = 3 };

static GUID utils_class = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
static GUID utils_interface = {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
static GUID pdb_class = {0x54621dfb, 0xf2ce, 0x457e, {0xae, 0x8c, 0xec, 0x35, 0x5f, 0xae, 0xec, 0x7c}};
static GUID pdb_interface = {0xe6c9647e, 0x9d6a, 0x4c3b, {0xb9, 0x4c, 0x52, 0x4b, 0x5a, 0x6c, 0x34, 0x3d}};
static GUID optimizer_class = {0xae2cd79f, 0xcc22, 0x453f, {0x9b, 0x6b, 0xb1, 0x24, 0xe7, 0xa5, 0x20, 0x4c}};
static GUID optimizer_interface = {0x25740e2e, 0x9cba, 0x401b, {0x91, 0x19, 0x4f, 0xb4, 0x2f, 0x39, 0xf2, 0x70}};
static GUID factory_interface = {0x9c2a040d, 0x8068, 0x44ec, {0x8c, 0x68, 0x8b, 0xfe, 0xf1, 0xb4, 0x37, 0x89}};
static void *utils, *pdb, *optimizer;

static void print_text(const char *before, const wchar_t *text, const char *after) {
  static char bytes[1 << 16];
  WideCharToMultiByte(CP_UTF8, 0, text ? text : L"", -1, bytes, sizeof bytes, NULL, NULL);
  printf("%s%s%s", before, bytes, after);
}

// In hexadecimal, so that it takes one line.
static void print_blob(const char *label, void *blob) {
  unsigned char *bytes = CALL(unsigned char *, blob, GET_POINTER);
  printf("%s ", label);
  for (size_t i = 0, size = CALL(size_t, blob, GET_SIZE); i < size; i++) printf("%02x", bytes[i]);
  puts("");
}

static int describe(void *blob) {
  UINT32 count;
  wchar_t *text;
  TRY(pdb, LOAD, blob);
  struct { const char *label; int method; } names[] = {{"name ", NAME}, {"profile ", PROFILE}, {"entry ", ENTRY}, {"main ", MAIN_FILE}};
  for (int i = 0; i < 4; i++)
    if (!CALL(HRESULT, pdb, names[i].method, &text)) print_text(names[i].label, text, "\n");
  printf("full %d\n", CALL(BOOL, pdb, IS_FULL));
  if (!CALL(HRESULT, pdb, HASH, &blob) && blob) print_blob("hash", blob);
  TRY(pdb, FLAG_COUNT, &count);
  for (UINT32 i = 0; i < count; i++) {
    TRY(pdb, FLAG, i, &text);
    print_text("flag ", text, "\n");
  }
  TRY(pdb, DEFINE_COUNT, &count);
  for (UINT32 i = 0; i < count; i++) {
    TRY(pdb, DEFINE, i, &text);
    print_text("define ", text, "\n");
  }
  TRY(pdb, SOURCE_COUNT, &count);
  for (UINT32 i = 0; i < count; i++) {
    TRY(pdb, SOURCE_NAME, i, &text);
    print_text("source ", text, "\n");
    TRY(pdb, SOURCE, i, &blob);
    print_blob("text", blob);
  }
  return 0;
}

static int step_through(void *module) {
  const wchar_t *passes[] = {L"-opt-mod-passes", L"-verify", L"-dxil-dbg-value-to-dbg-declare", L"-dxil-annotate-with-virtual-regs"};
  void *annotated, *said, *factory, *info, *list, *variable, *type;
  TRY(optimizer, RUN_OPTIMIZER, module, passes, 4, &annotated, &said);
  TRY(pdb, LOAD, annotated);
  TRY(pdb, QUERY, &factory_interface, &factory);
  TRY(factory, NEW_DEBUG_INFO, &info);
  DWORD depth, count;
  wchar_t *text;
  for (DWORD at = 0; CALL(HRESULT, info, STACK_DEPTH, at, &depth) >= 0; at++) {
    TRY(info, LOCATIONS, at, &list);
    if (!CALL(DWORD, list, COUNT) || CALL(HRESULT, info, FUNCTION_NAME, at, &text)) continue;
    printf("line %lu depth %lu", CALL(DWORD, list, LINE, 0), depth);
    print_text(" in ", text, ":");
    list = NULL;
    TRY(info, LIVE_VARIABLES, at, &list);
    // There is no list where one variable hides another.
    count = 0;
    if (list) TRY(list, COUNT, &count);
    for (DWORD i = 0; i < count; i++) {
      TRY(list, VARIABLE, i, &variable);
      TRY(variable, VARIABLE_TYPE, &type);
      print_text(" ", CALL(HRESULT, type, TYPE_NAME, &text) ? L"?" : text, "");
      TRY(variable, VARIABLE_NAME, &text);
      print_text(" ", text, ";");
    }
    puts("");
  }
  return 0;
}

// The optimizer takes a module, so this finds the one in ILDB.
static char *debug_part(char *container, long *size) {
  UINT32 *words = (UINT32 *)container;
  for (UINT32 i = 0; *size >= 32 && !memcmp(container, "DXBC", 4) && i < words[7]; i++) {
    char *part = container + words[8 + i];
    if (!memcmp(part, "ILDB", 4)) return *size = ((UINT32 *)part)[1], part + 8;
  }
  return NULL;
}

static int report(const char *path, int steps) {
  FILE *file = fopen(path, "rb");
  if (!file) return printf("FAILED %s\n", path), 1;
  fseek(file, 0, SEEK_END);
  long size = ftell(file);
  char *bytes = malloc(size + 1);
  rewind(file);
  fread(bytes, 1, size, file);
  fclose(file);
  if (steps && !(bytes = debug_part(bytes, &size))) return printf("FAILED %s\n", path), 1;
  printf("read %s\n", path);
  fflush(stdout);
  void *blob;
  TRY(utils, CREATE_BLOB, bytes, (UINT32)size, 0, &blob);
  return steps ? step_through(blob) : describe(blob);
}

int main(int count, char **arguments) {
  HRESULT (*create)() = (HRESULT (*)())GetProcAddress(LoadLibraryA(arguments[1]), "DxcCreateInstance");
  if (!create || create(&utils_class, &utils_interface, &utils) || create(&pdb_class, &pdb_interface, &pdb) ||
      create(&optimizer_class, &optimizer_interface, &optimizer))
    return puts("cannot load the compiler"), 2;
  int steps = count > 2 && !strcmp(arguments[2], "--step"), failed = 0;
  for (int i = 2 + steps; i < count; i++) failed |= report(arguments[i], steps);
  return failed;
}
