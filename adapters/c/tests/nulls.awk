# Reads the prototypes of sinew.h, one to a line, and writes a C++ program that misuses each function. One that
# has a status must refuse zeros and nulls, unless it destroys, and must refuse destroyed objects.
BEGIN {
    print "#include \"misuse.h\"\nint main() {"
    print "if (sinew_grid_create(1, 1, nullptr, &destroyed) || sinew_grid_destroy(destroyed)) return 1;"
    print "static_assert(IsObject<const SinewWorld>::value && !IsObject<SinewPose>::value, \"\");"
}
match($0, /sinew_[a-z0-9_]+/) {
    name = substr($0, RSTART, RLENGTH)
    if ($1 != "SinewStatus") {
        printf "zeros(%s);\nnans(%s);\n", name, name
    } else {
        test = name ~ /_destroy$/ ? "zeros(" name ") == SINEW_OK" : "refuses(zeros(" name "))"
        printf "expect(%s, \"%s\", \"zeros\");\nstale(%s, \"%s\");\n", test, name, name, name
    }
}
END {
    print "return wrong != 0;\n}"
}
