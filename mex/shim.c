/* The MEX entry point. No Rust frame is alive whenever the host is called. */
#include "shim.h"

#include <stdio.h>
#include <string.h>

#include "host.h"

enum { REAL = 0, COMPLEX = 1, INPUTS_ON_STACK = 8 };

static void describe(const struct host *host, const mxArray *array, wm_input *input) {
  int class_id = host->mxGetClassID(array);
  bool has_elements = class_id == WM_LOGICAL || class_id == WM_CHAR || (class_id >= WM_DOUBLE && class_id <= WM_UINT64);
  /* A sparse array reports its full size but holds only its nonzeros. */
  if (!has_elements || host->mxIsSparse(array)) {
    *input = (wm_input){.class_id = WM_OTHER, .data = has_elements ? "sparse" : host->mxGetClassName(array)};
    return;
  }
  input->class_id = (enum wm_class)class_id;
  input->is_complex = host->mxIsComplex(array);
  input->rank = host->mxGetNumberOfDimensions(array);
  input->extents = host->mxGetDimensions(array);
  input->data = host->mxGetData(array);
}

static void raise_unless_ok(const struct host *host, enum wm_status status, const wm_message *error) {
  /* As an error, Ctrl-C would be swallowed by the user's catch block. */
  if (status == WM_INTERRUPTED) wm_host_handle_interrupt();
  if (status != WM_OK) host->mexErrMsgIdAndTxt(error->identifier, "%s", error->text);
}

static mxArray *create_numeric(const struct host *host, const wm_output *output) {
  if (output->class_id == WM_LOGICAL) return host->mxCreateLogicalArray(output->rank, output->extents);
  if (!output->is_complex || output->bytes == 0)
    return host->mxCreateUninitNumericArray(output->rank, output->extents, output->class_id, output->is_complex);
  /* Octave 7's creators allocate half of a complex array, so the memory is attached by hand. */
  const size_t empty[2] = {0, 0};
  mxArray *array = host->mxCreateUninitNumericArray(2, empty, output->class_id, COMPLEX);
  host->mxSetData(array, host->mxMalloc(output->bytes));
  host->mxSetDimensions(array, output->extents, output->rank);
  return array;
}

static mxArray *create(const struct host *host, const wm_output *output) {
  if (output->class_id == WM_CHAR) return host->mxCreateString(output->data);
  if (output->class_id == WM_CELL) {
    mxArray *cell = host->mxCreateCellArray(output->rank, output->extents);
    for (size_t k = 0; k < output->child_count; k++) host->mxSetCell(cell, k, create(host, &output->children[k]));
    return cell;
  }
  if (output->class_id == WM_STRUCT) {
    mxArray *record = host->mxCreateStructMatrix(1, 1, (int)output->child_count, output->names);
    for (size_t k = 0; k < output->child_count; k++)
      host->mxSetFieldByNumber(record, 0, (int)k, create(host, &output->children[k]));
    return record;
  }
  mxArray *array = create_numeric(host, output);
  if (output->bytes == 0) return array;
  void *target = host->mxGetData(array);
  if (output->data) {
    memcpy(target, output->data, output->bytes);
  } else {
    wm_message error;
    raise_unless_ok(host, wm_fill(output, target, &error), &error);
  }
  return array;
}

void mexFunction(int output_count, mxArray *outputs[], int input_count, const mxArray *inputs[]) {
  const struct host *host = wm_host();
  if (!host) {
    fputs("warpmex: this host lacks the interleaved MEX API (Octave 7, MATLAB R2018a or later).\n", stderr);
    return;
  }
  /* The host frees what mxMalloc gave when the call ends, however it ends. */
  wm_input few[INPUTS_ON_STACK];
  wm_input *described = input_count <= INPUTS_ON_STACK ? few : host->mxMalloc(input_count * sizeof(wm_input));
  for (int k = 0; k < input_count; k++) describe(host, inputs[k], &described[k]);

  const wm_request request = {host->is_matlab, (size_t)input_count, described, wm_host_interrupted};
  const wm_output *results = NULL;
  wm_message error, warning;
  enum wm_status status = wm_dispatch(&request, &results, &error);
  while (wm_next_warning(&warning)) host->mexWarnMsgIdAndTxt(warning.identifier, "%s", warning.text);
  raise_unless_ok(host, status, &error);

  for (size_t k = 0; k < results->child_count && (k == 0 || k < (size_t)output_count); k++)
    outputs[k] = create(host, &results->children[k]);
  wm_finish();
}

/* MATLAB reads this to choose its interleaved API. */
void mexfilerequiredapiversion(unsigned *release, unsigned *api) {
  *release = 0x2018a;
  *api = 0x08000000;
}
