"""semsweep beside each tool that one would use instead. It takes about an hour, nearly all of it the peers'."""

import sys

import categorical
import counting
import scheduler
import sgns
import thesis

if __name__ == "__main__":
    met = []
    for benchmark in thesis, categorical, counting, sgns, scheduler:
        print(f"\n== {benchmark.__name__}", flush=True)
        met.append(benchmark.main())
    sys.exit(not all(met))
