# Reads the prototypes of sinew.h, one to a line, and writes a C++ program that gives each function nothing
# but zeros and nulls. Each that has a status must refuse them, unless it destroys.
BEGIN {
    print "#include <sinew.h>\n#include <cstdio>"
    print "template <class R, class... A> R zeros(R (*function)(A...)) { return function(A{}...); }"
    print "int main() {\nint wrong = 0;"
}
match($0, /sinew_[a-z0-9_]+/) {
    name = substr($0, RSTART, RLENGTH)
    if ($1 != "SinewStatus") {
        printf "zeros(%s);\n", name
    } else {
        status = name ~ /_destroy$/ ? "SINEW_OK" : "SINEW_NULL_POINTER"
        printf "if (zeros(%s) != %s) wrong = std::printf(\"%s: %%s\\n\", sinew_last_error());\n", name, status, name
    }
}
END {
    print "return wrong != 0;\n}"
}
