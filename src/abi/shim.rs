pub type __uint64_t = ::std::os::raw::c_ulong;
pub const WM_OTHER: wm_class = 0;
pub const WM_CELL: wm_class = 1;
pub const WM_STRUCT: wm_class = 2;
pub const WM_LOGICAL: wm_class = 3;
pub const WM_CHAR: wm_class = 4;
pub const WM_DOUBLE: wm_class = 6;
pub const WM_SINGLE: wm_class = 7;
pub const WM_INT8: wm_class = 8;
pub const WM_UINT8: wm_class = 9;
pub const WM_INT16: wm_class = 10;
pub const WM_UINT16: wm_class = 11;
pub const WM_INT32: wm_class = 12;
pub const WM_UINT32: wm_class = 13;
pub const WM_INT64: wm_class = 14;
pub const WM_UINT64: wm_class = 15;
pub const WM_DEVICE: wm_class = 100;
pub const WM_RANGE: wm_class = 101;
pub type wm_class = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wm_input {
    pub class_id: wm_class,
    pub is_complex: bool,
    pub rank: usize,
    pub extents: *const usize,
    pub data: *const ::std::os::raw::c_void,
    pub child_count: usize,
    pub children: *const wm_input,
    pub names: *const *const ::std::os::raw::c_char,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wm_output {
    pub class_id: wm_class,
    pub is_complex: bool,
    pub rank: usize,
    pub extents: *const usize,
    pub bytes: usize,
    pub data: *const ::std::os::raw::c_void,
    pub source: *const ::std::os::raw::c_void,
    pub child_count: usize,
    pub children: *const wm_output,
    pub names: *const *const ::std::os::raw::c_char,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wm_message {
    pub identifier: [::std::os::raw::c_char; 64usize],
    pub text: [::std::os::raw::c_char; 2048usize],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wm_request {
    pub is_matlab: bool,
    pub input_count: usize,
    pub inputs: *const wm_input,
    pub interrupted: ::std::option::Option<unsafe extern "C" fn() -> bool>,
}
pub const WM_OK: wm_status = 0;
pub const WM_FAILED: wm_status = 1;
pub const WM_INTERRUPTED: wm_status = 2;
pub type wm_status = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wm_plugin {
    pub function: *const ::std::os::raw::c_void,
    pub answer: ::std::option::Option<
        unsafe extern "C" fn(
            function: *const ::std::os::raw::c_void,
            request: *const wm_request,
            output_count: usize,
            outputs: *mut *const wm_output,
            error: *mut wm_message,
        ) -> wm_status,
    >,
    pub finish: ::std::option::Option<unsafe extern "C" fn()>,
}
pub const WM_NATIVE_REVISION: wm_revision = 2;
pub type wm_revision = ::std::os::raw::c_uint;
pub const WM_NO_METHOD: wm_role = 0;
pub const WM_METHOD_IN_M: wm_role = 1;
pub const WM_METHOD: wm_role = 2;
pub const WM_CREATOR: wm_role = 3;
pub const WM_PACKAGE_METHOD: wm_role = 4;
pub type wm_role = ::std::os::raw::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wm_function {
    pub name: *const ::std::os::raw::c_char,
    pub role: wm_role,
    pub least_inputs: usize,
    pub most_inputs: usize,
    pub most_outputs: usize,
    pub takes_ranges: bool,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wm_array {
    pub handle: [u64; 3usize],
    pub class_id: wm_class,
    pub is_complex: bool,
    pub rank: usize,
    pub extents: [usize; 64usize],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wm_answer {
    pub outputs: *const wm_output,
    pub has_notices: bool,
    pub array: wm_array,
}
