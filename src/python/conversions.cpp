#include "python/conversions.h"

#include <cxxabi.h>
#include <unistd.h>

#include "base/fail.h"
#include "ct/declassify.h"
#include "format/code_points.h"
#include "format/id_arrays.h"
#include "otro/tokenizer.h"

namespace otro::python {
namespace {

static_assert(PyLong_SHIFT == 30 && sizeof(digit) == sizeof(ct::Word));

template <class Object>
Object owned(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal<Object>(object);
}

// An int is a sign and a size, then digits. There is always room for one digit.
#if PY_VERSION_HEX >= 0x030C0000
uintptr_t& header_of(PyObject* n) { return reinterpret_cast<PyLongObject*>(n)->long_value.lv_tag; }
digit& digit_of(PyObject* n) { return reinterpret_cast<PyLongObject*>(n)->long_value.ob_digit[0]; }
constexpr uint32_t kPositive = 8, kZero = 1, kNegative = 10;
constexpr uint32_t kHeaderBits = ~4U;  // That one marks the shared small numbers.
#else
Py_ssize_t& header_of(PyObject* n) { return reinterpret_cast<PyVarObject*>(n)->ob_size; }
digit& digit_of(PyObject* n) { return reinterpret_cast<PyLongObject*>(n)->ob_digit[0]; }
constexpr uint32_t kPositive = 1, kZero = 0, kNegative = UINT32_MAX;
constexpr uint32_t kHeaderBits = UINT32_MAX;
#endif

}  // namespace

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (abi::__forced_unwind&) {
    for (;;) pause();
  }
}

Memory::Memory(nb::handle object, bool writable) {
  const int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (writable ? PyBUF_WRITABLE : 0);
  if (PyObject_GetBuffer(object.ptr(), &view_, flags) != 0) throw nb::python_error();
}

std::span<char> Memory::bytes() const {
  if (view_.itemsize != 1) throw nb::type_error("expected bytes, not an array of wider items");
  return {static_cast<char*>(view_.buf), static_cast<size_t>(view_.len)};
}

std::span<uint32_t> Memory::words() const {
  std::string_view format = view_.format;
  format.remove_prefix(std::min(format.find_first_not_of("@=<"), format.size()));
  if (view_.ndim != 1 || format.size() != 1 || format.find_first_of("iIlLqQ") != 0) {
    throw nb::type_error("ids must be a one-dimensional array of 32 or 64-bit integers");
  }
  return {static_cast<uint32_t*>(view_.buf), view_.len / sizeof(uint32_t)};
}

TextArgument::TextArgument(nb::handle object) {
  if (PyUnicode_Check(object.ptr())) {
    string_ = nb::borrow(object);
  } else if (PyObject_CheckBuffer(object.ptr()) != 0) {
    memory_.emplace(object, false).bytes();
  } else {
    throw nb::type_error(
        join("a text must be str or bytes, not ", Py_TYPE(object.ptr())->tp_name).c_str());
  }
}

std::string_view TextArgument::utf8() {
  if (memory_) return {memory_->bytes().data(), memory_->bytes().size()};
  const auto* characters = static_cast<const char*>(PyUnicode_DATA(string_.ptr()));
  const size_t count = PyUnicode_GET_LENGTH(string_.ptr());
  if (PyUnicode_IS_ASCII(string_.ptr())) return {characters, count};
  if (count > kDefaultMaxBytes) fail("the text is over the limit of ", kDefaultMaxBytes, " bytes");
  const ct::Bytes& bytes =
      converted_.emplace(format::to_utf8(characters, count, PyUnicode_KIND(string_.ptr())));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

IdsArgument::IdsArgument(nb::handle object) {
  if (PyObject_CheckBuffer(object.ptr()) == 0) {
    const nb::tuple items = items_of(object, "ids");
    ct::Words& ids = converted_.emplace(items.size());
    for (size_t i = 0; i < ids.size(); ++i) ids[i] = from_int(PyTuple_GET_ITEM(items.ptr(), i));
    ids_ = {ct::to_caller(ids.data()), ids.size()};
    return;
  }
  // A strided array is copied, by its shape alone.
  const auto whole = owned<nb::object>(PyMemoryView_GetContiguous(object.ptr(), PyBUF_READ, 'C'));
  const Memory& memory = memory_.emplace(whole, false);
  ids_ = memory.words();
  if (memory.item_size() == sizeof(uint32_t)) return;
  ct::Words& ids = converted_.emplace(ids_.size() / 2);
  ct::run(format::NarrowIds{ct::from_caller(ids_.data()), ids.size(), ids.data()});
  ids_ = {ct::to_caller(ids.data()), ids.size()};
}

nb::tuple items_of(nb::handle sequence, const char* what) {
  PyObject* given = sequence.ptr();
  if (PyUnicode_Check(given) || PyBytes_Check(given) || PyDict_Check(given) ||
      (PySequence_Check(given) == 0 && Py_TYPE(given)->tp_iter == nullptr)) {
    throw nb::type_error(
        join("expected a list of ", what, ", not ", Py_TYPE(given)->tp_name).c_str());
  }
  return owned<nb::tuple>(PySequence_Tuple(given));
}

ct::Word from_int(nb::handle number) {
  if (!PyLong_Check(number.ptr())) return from_int(owned<nb::int_>(PyNumber_Index(number.ptr())));
  const ct::Word header = static_cast<uint32_t>(header_of(number.ptr())) & kHeaderBits;
  const ct::Word value = digit_of(number.ptr());
  const ct::Mask is_pad = equal(header, kNegative) & equal(value, 1U);
  const ct::Word other = unless(equal(header, kZero), select(is_pad, kPadId, format::kNoSuchId));
  return select(equal(header, kPositive), value, other);
}

nb::int_ to_int(ct::Word number) {
  auto result = owned<nb::int_>(PyLong_FromLong(1 << 20));
  const ct::Mask is_pad = equal(number, kPadId);
  const ct::Word header = select(is_pad, kNegative, select(is_zero(number), kZero, kPositive));
  header_of(result.ptr()) = static_cast<int32_t>(ct::to_caller(header));
  digit_of(result.ptr()) = ct::to_caller(select(is_pad, 1U, number & PyLong_MASK));
  return result;
}

nb::typed<nb::list, int> to_list(std::span<const uint32_t> numbers) {
  auto list = owned<nb::list>(PyList_New(static_cast<Py_ssize_t>(numbers.size())));
  for (size_t i = 0; i < numbers.size(); ++i) {
    PyList_SET_ITEM(list.ptr(), i, to_int(numbers[i]).release().ptr());
  }
  return list;
}

nb::str to_str(std::string_view utf8) {
  const format::CodePoints points(utf8);
  auto text =
      owned<nb::str>(PyUnicode_New(static_cast<Py_ssize_t>(points.count()), points.bound()));
  points.write(PyUnicode_DATA(text.ptr()), PyUnicode_KIND(text.ptr()));
  return text;
}

nb::bytes to_bytes(std::string_view bytes) {
  auto result = owned<nb::bytes>(PyBytes_FromStringAndSize(nullptr, std::ssize(bytes)));
  ct::copy(bytes.data(), bytes.size(), PyBytes_AS_STRING(result.ptr()));
  return result;
}

}  // namespace otro::python
