// The built-in partitioners, and the concepts that users' own ones meet.
#pragma once

#include <mapfold/partitioners/binary.hpp>
#include <mapfold/partitioners/hash.hpp>
#include <mapfold/partitioners/key_field.hpp>
#include <mapfold/partitioners/key_field_spec.hpp>
#include <mapfold/partitioners/partitioner.hpp>
#include <mapfold/partitioners/split_points.hpp>
#include <mapfold/partitioners/spread.hpp>
#include <mapfold/partitioners/total_order.hpp>
