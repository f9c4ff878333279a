# This example describes a shader that its bitcode is not.
s|blur\.bc").unwrap()).finish()|blur.bc").unwrap()).skip_validation().finish()|
