"""Dataset in, frozen result out: what the pages show, without any drawing."""
