# Reads the prototypes of sinew.h, one to a line, and writes a C++ program that gives each function nothing
# but zeros and nulls. Each that has a status must refuse them, unless it destroys.
BEGIN {
    print "#include <sinew.h>\n#include <cstdio>"
    print "template <class R, class... A> R zeros(R (*function)(A...)) { return function(A{}...); }"
    print "bool refuses(SinewStatus status) { return status != SINEW_OK && status != SINEW_PANIC; }"
    print "int main() {\nint wrong = 0;"
}
match($0, /sinew_[a-z0-9_]+/) {
    name = substr($0, RSTART, RLENGTH)
    if ($1 != "SinewStatus") {
        printf "zeros(%s);\n", name
    } else {
        test = name ~ /_destroy$/ ? "zeros(" name ") == SINEW_OK" : "refuses(zeros(" name "))"
        printf "if (!(%s)) wrong = std::printf(\"%s: %%s\\n\", sinew_last_error());\n", test, name
    }
}
END {
    print "return wrong != 0;\n}"
}
