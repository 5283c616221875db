// A stand-in NVRTC. It compiles with g++, and keeps each source for the budget check.
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>

struct Program { std::string source, log, image; };

static std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

extern "C" {

int nvrtcVersion(int* major, int* minor) { return *major = 12, *minor = 9, 0; }
int nvrtcGetNumSupportedArchs(int* count) { return *count = 2, 0; }
int nvrtcGetSupportedArchs(int* list) { return list[0] = 50, list[1] = 90, 0; }
int nvrtcCreateProgram(Program** program, const char* source) { return *program = new Program{source, "", ""}, 0; }
int nvrtcDestroyProgram(Program** program) { return delete *program, 0; }

int nvrtcCompileProgram(Program* program) {
  const std::string stem = std::string(getenv("EMULATOR_SOURCES")) + "/" + std::to_string(std::hash<std::string>()(program->source));
  const std::string own = stem + "-" + std::to_string(getpid());
  const char* fault = getenv("EMULATOR_FAULT");
  const bool broken = fault && !strcmp(fault, "nvrtc");
  std::ofstream(stem + ".cu") << program->source;
  std::ofstream(own + ".cpp") << program->source << (broken ? "an injected fault" : "EMULATOR_ENTRY");
  // Each library lasts for the whole run, whatever card or cache a test uses.
  if (broken || access((stem + ".so").c_str(), R_OK)) {
    const std::string command = "g++ -std=c++17 -w -pipe -shared -fPIC -nostdlib -Wl,-Bsymbolic -fno-gnu-unique -fno-exceptions -ffp-contract=off "
        "-include \"$EMULATOR_HEADER\" '" + own + ".cpp' -o '" + own + ".so' 2>'" + own + ".log'";
    if (system(command.c_str())) return program->log = contents(own + ".log"), 6;
    rename((own + ".so").c_str(), (stem + ".so").c_str());
  }
  program->image = stem + ".so";
  return 0;
}

// The image is the library's path.
int nvrtcGetCUBINSize(Program* program, size_t* size) { return *size = program->image.size() + 1, 0; }
int nvrtcGetCUBIN(Program* program, char* image) { return strcpy(image, program->image.c_str()), 0; }
int nvrtcGetPTXSize(Program*, size_t* size) { return *size = 0, 0; }
int nvrtcGetPTX(Program*, char*) { return 0; }
int nvrtcGetProgramLogSize(Program* program, size_t* size) { return *size = program->log.size() + 1, 0; }
int nvrtcGetProgramLog(Program* program, char* log) { return strcpy(log, program->log.c_str()), 0; }
}
