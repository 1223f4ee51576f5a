#pragma once

#include <mapfold/sources/columns.hpp>
#include <mapfold/sources/csv.hpp>
#include <mapfold/sources/lines.hpp>
#include <mapfold/sources/source.hpp>
