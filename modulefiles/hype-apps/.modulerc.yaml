default: live
